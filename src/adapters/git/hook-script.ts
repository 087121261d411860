import { join } from 'node:path';
import { PROBLEM_TRAILER } from '../../core/history/commit.js';
import { quoteForShell } from '../agents/shell.js';
import type { Repository } from './layout.js';

export const GIT_HOOKS = ['post-commit', 'prepare-commit-msg', 'commit-msg'] as const;
export type GitHook = (typeof GIT_HOOKS)[number];

const SCRIPT = 'tacit-hook.sh';
export const NOTES_FILE = 'tacit-notes.json';
export const MARK = '# added by Tacit';

export const scriptFile = ({ commonDir }: Repository): string => join(commonDir, SCRIPT);

/**
 * It names nothing of this machine and does nothing where the script is missing, so it is safe in a tracked file
 * and in a hooks folder that many repositories share.
 */
export const hookCommand = (hook: GitHook, firstArgument: string): string =>
  `sh "$(git rev-parse --git-common-dir)/${SCRIPT}" ${hook}${hook === 'post-commit' ? '' : ` "${firstArgument}"`} >/dev/null 2>&1 || true`;

export const hookLine = (hook: GitHook): string => `${hookCommand(hook, '${1:-}')} ${MARK}`;

/**
 * A commit waits for Node only when a note is pending. Commits that are being replayed are not the one that the note is
 * for. Git abandons a commit whose editor is left without a message, so a note must not count as one. It sets
 * GIT_EDITOR to `:` when it opens none.
 */
export const hookScript = (
  launcher: string,
): string => `# Run by this repository's git hooks. \`tacit setup --remove\` removes it.
[ "$1" = commit-msg ] && [ "$GIT_EDITOR" = : ] && exit
folder=$(git rev-parse --git-dir)
[ -d "$folder/rebase-merge" ] || [ -d "$folder/rebase-apply" ] && exit
if [ "$1" = post-commit ]; then
  trap '' HUP
  ${quoteForShell(launcher)} git-hook post-commit </dev/null &
  exit
fi
[ -f "$folder/${NOTES_FILE}" ] && [ ! -f "$folder/MERGE_HEAD" ] || exit
git rev-parse --quiet --verify CHERRY_PICK_HEAD >/dev/null && exit
[ "$1" = prepare-commit-msg ] && exec ${quoteForShell(launcher)} git-hook prepare-commit-msg "$2"

export LC_ALL=C
without_notes() { sed '/^${PROBLEM_TRAILER}: /d' "$1"; }
typed() { without_notes "$1" | sed -e '/^Signed-off-by: /d' -e '/ -* >8 -*$/,$d' | git stripspace --strip-comments; }
message=$(typed "$2")
if [ -z "$message" ] || [ "$message" = "$(typed "$(git config --path commit.template)")" ]; then
  rest=$(without_notes "$2") && printf '%s\\n' "$rest" >"$2"
fi
`;
