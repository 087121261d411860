import { expect, onTestFinished, test } from 'vitest';

export const cosine = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

/** What every embedder has to do. */
export function embedderSuite(create) {
  const open = async () => {
    const embedder = await create();
    onTestFinished(() => embedder.close());
    return embedder;
  };

  test('puts related texts closer than unrelated ones', async () => {
    const [query, far, near] = await (
      await open()
    ).embed(['database connection pool size', 'paint every button blue', 'raise the database connection pool']);
    expect(cosine(query, near)).toBeGreaterThan(cosine(query, far) + 0.3);
  });

  test('gives unit vectors of one length for any text', async () => {
    const texts = [
      '',
      ' \n',
      '"quoted" $(text) `as` \\ data',
      '缓存 サンドボックス 🙂',
      '缓存修正测试'.repeat(120),
      '\ud83d',
      'long word '.repeat(20_000),
    ];
    const vectors = await (await open()).embed(texts);
    expect(vectors).toHaveLength(texts.length);
    for (const vector of vectors) {
      expect(vector).toBeInstanceOf(Float32Array);
      expect(vector).toHaveLength(vectors[0].length);
      expect(cosine(vector, vector)).toBeCloseTo(1, 4);
    }
  });

  test('gives a text the same vector alone and in a batch', async () => {
    const embedder = await open();
    const [alone] = await embedder.embed(['use tabs']);
    const [, inBatch] = await embedder.embed(['a much longer text about retrying failed webhooks', 'use tabs']);
    expect(cosine(alone, inBatch)).toBeCloseTo(1, 4);
  });

  test('gives nothing for nothing, and keeps its id', async () => {
    const embedder = await open();
    expect(await embedder.embed([])).toEqual([]);
    expect((await open()).id).toBe(embedder.id);
  });
}
