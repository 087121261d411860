import { render } from 'preact';
import { App } from './app.js';
import { announceChange } from './data.js';
import { host } from './host.js';
import { listenForKeys } from './keys.js';
import { go, startRouting } from './route.js';
import { followTheme } from './theme.js';

const root = document.getElementById('app')!;

startRouting(root.dataset.route);
followTheme();
listenForKeys();
host.listen((message) => (message.type === 'navigate' ? go(message.route) : announceChange()));
// Agents write while the page is in the background.
addEventListener('focus', announceChange);
render(<App />, root);
