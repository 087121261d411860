/** One symbol in each language, as written, as a formatter would leave it, and with edits that change its meaning. */
export const SAMPLES = [
  {
    path: 'src/retry.ts',
    symbol: 'retry',
    lines: [3, 9],
    text: `import { sleep } from './sleep'

export async function retry(task: Task, options = {attempts: 3, 'label': 'it\\'s'}) {
  for (let attempt = 1; attempt <= options.attempts; attempt++) {
    const done = await task.run(x => x.ok && x.fresh || x.cached)
    if (done) return \`done in \${attempt}\`
  }
  throw new Error('gave up')
}

export const other = 1
`,
    formatted: `import { sleep } from "./sleep";

export async function retry(
\ttask: Task,
\toptions = { attempts: 3, label: "it's" },
) {
\tfor (let attempt = 1; attempt <= options.attempts; attempt++) {
\t\tconst done = await task.run(
\t\t\t(x) => (x.ok && x.fresh) || x.cached,
\t\t);
\t\tif (done) return \`done in \${ attempt }\`;
\t}
\tthrow new Error("gave up");
}

export const other = 1;
`,
    formattedLines: [3, 14],
    edits: [
      ['attempts: 3', 'attempts: 5'],
      ['<=', '<'],
      ['x.ok && x.fresh || x.cached', 'x.ok && (x.fresh || x.cached)'],
      ['gave up', 'gave  up'],
      ['export async', 'async'],
      ['  throw', '  // throw'],
    ],
  },
  {
    path: 'app/billing.py',
    symbol: 'charge',
    lines: [4, 10],
    text: `import gateway


def charge(order, retries=3):
    '''Charges once.'''
    for item in order.items:
        if item.free: continue
        gateway.add(u'line item ' 'total', (item.price,))
    return order.total + order.tax * \\
        2


def refund(order):
    return gateway.refund(order)
`,
    formatted: `import gateway


def charge(
  order,
  retries=3,
):
  """Charges once."""
  for item in order.items:
    if item.free:
      continue
    gateway.add("line item total", (item.price,))
  return (
    order.total + order.tax * 2
  )


def refund(order):
  return gateway.refund(order)
`,
    formattedLines: [4, 15],
    edits: [
      ['retries=3', 'retries=4'],
      ['(item.price,)', '(item.price)'],
      ['        gateway.add', '    gateway.add'],
      ['    return order.total', '        return order.total'],
      ['order.total + order.tax', '(order.total + order.tax)'],
      ['def charge', '@idempotent\ndef charge'],
      ['def charge', 'async def charge'],
      ['        2\n', '        2\n    audit(order)\n'],
    ],
  },
  {
    path: 'src/cache.rs',
    symbol: 'Cache::lookup',
    lines: [4, 10],
    text: `pub struct Cache<'a> { name: &'a str }

impl<'a> Cache<'a> {
    #[inline]
    pub fn lookup(&self, name: &'a str) -> Option<Entry> {
        match self.load(name)?.find('/') {
            Some(at) => Some(Entry { at, hits: 0 }),
            None => return None,
        }
    }
}
`,
    formatted: `pub struct Cache<'a> {
  name: &'a str,
}

impl<'a> Cache<'a> {
  #[inline]
  pub fn lookup(
    &self,
    name: &'a str,
  ) -> Option<Entry> {
    match self
      .load(name)?
      .find('/')
    {
      Some(at) => {
        Some(Entry { at, hits: 0 })
      }
      None => {
        return None;
      }
    }
  }
}
`,
    formattedLines: [6, 22],
    edits: [
      ['hits: 0', 'hits: 1'],
      ["'/'", '"/"'],
      ['&self', '&mut self'],
      ['    #[inline]', '    #[cfg(test)]\n    #[inline]'],
      ['        }\n    }', '        };\n    }'],
    ],
  },
  {
    path: 'server/server.go',
    symbol: 'Server.Start',
    lines: [3, 8],
    text: `package server

func (s *Server) Start(ctx context.Context, port int) error {
    if err := s.listen(ctx,port); err != nil {
        return fmt.Errorf("listen: %w", err);
    }
    return s.serve(Options{Idle: 30*time.Second, Path: \`/a  b\`})
}
`,
    formatted: `package server

func (s *Server) Start(ctx context.Context, port int) error {
\tif err := s.listen(ctx, port); err != nil {
\t\treturn fmt.Errorf("listen: %w", err)
\t}
\treturn s.serve(Options{
\t\tIdle: 30 * time.Second,
\t\tPath: \`/a  b\`,
\t})
}
`,
    formattedLines: [3, 11],
    edits: [
      ['30*', '60*'],
      ['!= nil', '== nil'],
      ['/a  b', '/a b'],
      ['s *Server', 's Server'],
    ],
  },
  {
    path: 'deploy/compose.yaml',
    symbol: 'services.api',
    lines: [2, 8],
    text: `services:
  api:
    image: 'registry/api'
    ports:
    - "3000:3000"
    environment:
      DEBUG: 'false'
      TAGS: [a, b]
  worker:
    image: registry/worker
`,
    formatted: `services:
    api:
        image: registry/api
        ports:
            - '3000:3000'
        environment:
            DEBUG: "false"
            TAGS:
                [
                    a,
                    b,
                ]
    worker:
        image: registry/worker
`,
    formattedLines: [2, 12],
    edits: [
      ['3000:3000', '8080:3000'],
      ["'false'", 'false'],
      ['      TAGS', '    TAGS'],
      ['  worker:', '    restart: always\n  worker:'],
    ],
  },
];
