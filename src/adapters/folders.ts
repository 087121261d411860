import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Folders {
  /** The user's home folder. */
  home: string;
  /** `TACIT_HOME` or its equivalent, when everything is kept under one folder. */
  tacitHome: string | undefined;
  data: string;
  config: string;
  models: string;
  logs: string;
}

/** As the XDG specification asks, a relative path does not count: it would lead into whichever project is open. */
export const folderFrom = (variable: string | undefined, ...usual: string[]): string =>
  variable && isAbsolute(variable) ? variable : join(...usual);

function platformFolders(home: string, env: Environment): { data: string; config: string; cache: string } {
  if (process.platform === 'win32') {
    const local = join(folderFrom(env.LOCALAPPDATA, home, 'AppData', 'Local'), 'tacit');
    return { data: join(local, 'data'), config: join(local, 'config'), cache: join(local, 'cache') };
  }
  if (process.platform === 'darwin') {
    const support = join(home, 'Library', 'Application Support', 'tacit');
    return {
      data: join(support, 'data'),
      config: join(support, 'config'),
      cache: join(home, 'Library', 'Caches', 'tacit'),
    };
  }
  return {
    data: join(folderFrom(env.XDG_DATA_HOME, home, '.local', 'share'), 'tacit'),
    config: join(folderFrom(env.XDG_CONFIG_HOME, home, '.config'), 'tacit'),
    cache: join(folderFrom(env.XDG_CACHE_HOME, home, '.cache'), 'tacit'),
  };
}

export function findFolders(env: Environment, chosenHome = env.TACIT_HOME): Folders {
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  const tacitHome = chosenHome ? resolve(chosenHome) : undefined;
  const { data, config, cache } = tacitHome
    ? { data: join(tacitHome, 'data'), config: join(tacitHome, 'config'), cache: join(tacitHome, 'cache') }
    : platformFolders(home, env);
  const models = env.TACIT_MODELS ? resolve(env.TACIT_MODELS) : join(cache, 'models');
  return { home, tacitHome, data, config, models, logs: join(data, 'logs') };
}
