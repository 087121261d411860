import type { StopEvent } from '../../core/chats/chat.js';
import { ageOutChats } from '../../core/chats/retention.js';
import { keepSessionAlive } from '../../core/store/sessions.js';
import { currentOrigin } from '../git/origin.js';
import { noteMilestone } from '../models/summaries.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Captured, captureTranscript, NOTHING_CAPTURED, skipTranscript } from './capture.js';

/** When the assistant has finished a reply: keeps the exchange and distils it. */
export async function captureConversation(workspace: Workspace, event: StopEvent): Promise<Captured> {
  const { project, settings } = workspace;
  if (!project) return NOTHING_CAPTURED;
  let captured = NOTHING_CAPTURED;
  if (settings.enabled && settings.captureChats) {
    captured = await captureTranscript(workspace, event, { origin: await currentOrigin(workspace) });
    await noteMilestone(workspace, { session: event.session, ending: event.ended });
  } else {
    await skipTranscript(workspace, event);
  }
  const store = await workspace.existingStore('repo');
  if (!store) return captured;
  keepSessionAlive(store, event.session);
  ageOutChats(store, settings.chatRetentionDays);
  return captured;
}
