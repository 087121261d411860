export const quoteForShell = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** PowerShell takes typographic quotes for plain ones. */
export const quoteForPowerShell = (word: string): string => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;

/** For use between double quotes in a batch file. */
export const escapeForBatch = (word: string): string => word.replaceAll('%', '%%');
