// A benchmark: times the gallery through the page's worker, as HTML with figures. Run it with `node tests/speed.js`.

import { launch } from "./site.js";

const site = await launch();
const page = await site.browser.newPage();
const started = performance.now();
await page.goto(site.origin);
await page.getByText("Answer.").waitFor();
console.log(`from opening the page to the first solution: ${Math.round(performance.now() - started)} ms`);
const times = await page.evaluate(async () => {
  const engine = new (await import("./engine.js")).Engine();
  const taken = [];
  for (const problem of (await engine.ask({ task: "gallery" })).gallery) {
    const start = performance.now();
    await engine.ask({ task: "solve", problem, format: "html" });
    taken.push(performance.now() - start);
  }
  return taken.sort((a, b) => a - b);
});
const quantile = (share) => times[Math.ceil(share * times.length) - 1].toFixed(1);
console.log(`${times.length} problems: median ${quantile(0.5)} ms, 95th percentile ${quantile(0.95)} ms`);
await site.close();
