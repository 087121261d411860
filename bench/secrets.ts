// How often, and how fast, real commit messages are masked. Usage: npx tsx bench/secrets.ts <git repository>...
import { maskSecrets } from '../src/core/redact/redact.js';
import { loadCorpus } from './speed/corpus.js';

const SAMPLE = 50_000;

const texts = [...loadCorpus(process.argv.slice(2)).records(SAMPLE)].map(({ text }) => text);
const before = process.cpuUsage();
const masked = texts.map(maskSecrets);
const { user } = process.cpuUsage(before);
const changed = masked.filter((text, at) => text !== texts[at]);

for (const text of changed) console.log(/.{0,60}\[REDACTED\].{0,30}/.exec(text)?.[0].trim());
console.log(`${changed.length} of ${SAMPLE} messages masked, ${(user / SAMPLE).toFixed(1)} µs of CPU each`);
