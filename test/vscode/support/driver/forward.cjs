/* eslint-disable @typescript-eslint/no-require-imports -- The driver, which is CommonJS, shares this. */
const { once } = require('node:events');
const { connect, createServer } = require('node:net');

/** Passes connections from one address on to another. A socket file is the way in and out of the editor's network. */
exports.forward = async (from, to) => {
  const server = createServer((near) => {
    const far = connect(to);
    near.on('error', () => far.destroy()).pipe(far);
    far.on('error', () => near.destroy()).pipe(near);
  });
  await once(server.listen(from), 'listening');
  return server;
};
