// Web vitals, from the entries that the browser has kept: https://web.dev/articles/vitals

/** @param {string} type @returns {any[] | null} null if this browser does not measure it */
function kept(type) {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return null;
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** The worst burst: shifts under a second apart, for at most five. @param {any[]} shifts */
function layoutShift(shifts) {
  let worst = 0;
  let burst = { start: -Infinity, last: -Infinity, sum: 0 };
  for (const { startTime, value, hadRecentInput } of shifts) {
    if (hadRecentInput) continue;
    if (startTime - burst.last >= 1000 || startTime - burst.start >= 5000)
      burst = { start: startTime, last: 0, sum: 0 };
    burst.last = startTime;
    burst.sum += value;
    worst = Math.max(worst, burst.sum);
  }
  return Math.round(worst * 1e4) / 1e4;
}

/** @param {number | undefined} time */
const whole = (time) => (time === undefined ? null : Math.round(time));

export function vitals() {
  const shifts = kept("layout-shift");
  // Of the inputs after the first, a browser keeps only those of 104 ms or more.
  const inputs = [...(kept("first-input") ?? []), ...(kept("event") ?? []).filter((entry) => entry.interactionId)];
  return {
    ttfb_ms: whole(kept("navigation")?.[0]?.responseStart),
    fcp_ms: whole(performance.getEntriesByName("first-contentful-paint")[0]?.startTime),
    lcp_ms: whole(kept("largest-contentful-paint")?.at(-1)?.startTime),
    cls: shifts && layoutShift(shifts),
    inp_ms: inputs.length ? Math.max(...inputs.map((entry) => entry.duration)) : null,
  };
}
