// The editor reads markup in most places where it shows text. What people and models wrote has to stay text.
const ZERO_WIDTH_SPACE = '\u200b';

/** For Markdown. With `:` and `@` escaped, a bare address does not become a link either. */
export const markdownText = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

/** For quick picks, CodeLenses and the status bar, which turn `$(name)` into an icon. */
export const labelText = (text: string): string => text.replaceAll('$(', `$${ZERO_WIDTH_SPACE}(`);

/** For notifications and input boxes, which turn `[text](command:name)` into a link that runs the command. */
export const messageText = (text: string): string => text.replaceAll('](', `]${ZERO_WIDTH_SPACE}(`);
