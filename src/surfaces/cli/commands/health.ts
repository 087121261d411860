import { shortId } from '../../../core/memory/ids.js';
import { countMemories } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { formatFindings, table, withCommas } from '../format.js';
import type { Paint } from '../terminal.js';

function formatStatus({ enabled, project, stores, log, findings }: OutputOf<'status'>, paint: Paint): string {
  const storeRows = stores.flatMap(({ scope, folder, memories, kinds, trashed, bytes, keys }) => {
    const counts = [
      ...Object.entries(kinds).map(([kind, count]) => `${kind} ${withCommas(count)}`),
      ...(trashed ? [`in the trash ${withCommas(trashed)}`] : []),
    ];
    const size = `${countMemories(memories)}${counts.length ? ` (${counts.join(', ')})` : ''}, ${(bytes / 1e6).toFixed(1)} MB`;
    return [
      [scope === 'repo' ? 'Project store' : 'User store', size],
      ['  place', folder],
      ['  key', keys.join('; ')],
    ];
  });
  const rows = [
    ['Tacit', enabled ? 'on' : paint('yellow', 'off')],
    [
      'Project',
      project
        ? `${project.name} (${shortId(project.id)})${project.branch ? ` on ${project.branch}` : ''}`
        : 'none here; user memory only',
    ],
    ...(storeRows.length ? storeRows : [['Stores', 'none yet; the first save creates one']]),
    ['Log', log],
  ];
  return [table(rows), formatFindings(findings, paint)].filter(Boolean).join('\n\n');
}

function formatRecovery({
  folder,
  backupTime,
  memories,
  salvaged,
  lost,
  lostIds,
  unknownLoss,
}: OutputOf<'recover'>['recovered'][number]): string {
  const since = backupTime ? `after ${backupTime}` : 'in it';
  return [
    `Rebuilt the store in ${folder} with ${countMemories(memories)}: ${withCommas(memories - salvaged)} from the backup${backupTime ? ` of ${backupTime}` : ''} and ${withCommas(salvaged)} read from the damaged file.`,
    lost > 0 &&
      `Lost: ${countMemories(lost)} saved ${since}${lostIds.length ? ` (${lostIds.map(shortId).join(', ')})` : ''}.`,
    ...unknownLoss.map(
      (what) => `Lost: any ${what} ${since}, as the damaged file no longer says whether there were some.`,
    ),
    lost === 0 && unknownLoss.length === 0 && 'No memory was lost.',
  ]
    .filter(Boolean)
    .join('\n');
}

const statusCommand = (name: 'init' | 'status', summary: string) =>
  defineCommand({
    summary,
    examples: [name],
    async run({ terminal, call }) {
      const status = await call(name, {});
      terminal.show(status, (paint) => formatStatus(status, paint));
    },
  });

export const commands: Commands = {
  init: statusCommand('init', "Create the project's store now, as the first save would"),
  status: statusCommand('status', 'Show the project, its stores and what is working'),

  doctor: defineCommand({
    summary: 'Check the stores, keys and connections by using them',
    options: {
      recover: { type: 'boolean', description: 'Rebuild a damaged store from its backup and what can still be read' },
    },
    confirms: true,
    examples: ['doctor', 'doctor --recover'],
    async run({ options, terminal, call }) {
      if (options.recover) {
        await terminal.confirm('Rebuild any damaged store? The damaged file is set aside, not deleted.');
        const result = await call('recover', {});
        return terminal.show(result, () => result.recovered.map(formatRecovery).join('\n\n') || 'No store is damaged.');
      }
      const report = await call('doctor', {});
      terminal.show(report, (paint) => formatFindings(report.findings, paint));
      return report.healthy ? 0 : 1;
    },
  }),
};
