/** How many milliseconds a busy server asks for. OpenAI and Azure also give them exactly, in a header of their own. */
export function retryAfterMs(headers: Headers): number | undefined {
  const [exact, usual] = [headers.get('retry-after-ms'), headers.get('retry-after') ?? ''];
  const isSeconds = /^[\d.]+$/.test(usual);
  const wait = Number(exact) || (isSeconds ? Number(usual) * 1000 : Date.parse(usual) - Date.now());
  return wait > 0 && Number.isFinite(wait) ? wait : undefined;
}
