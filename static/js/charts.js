// Draws every chart that verbetacao/charts.py describes, in the page's own colours.
import "../vendor/chart.umd.min.js";

const style = getComputedStyle(document.documentElement);
const colour = (name) => style.getPropertyValue(`--${name}`).trim();
const dark = matchMedia("(prefers-color-scheme: dark)").matches;
// Hues a golden angle apart. Lines also differ in dashes and points, so colour is never the only sign.
const hue = (number, alpha = 1) =>
  number ? `hsl(${(195 + number * 137.5) % 360} 55% ${dark ? 65 : 42}% / ${alpha})` : colour("accent");
const DASHES = [[], [6, 3], [2, 3], [10, 3, 2, 3]];
const POINTS = ["circle", "rect", "triangle", "rectRot"];

Object.assign(Chart.defaults, {
  color: colour("muted"),
  borderColor: colour("line"),
  animation: false,
  maintainAspectRatio: false,
  locale: document.documentElement.lang,
});
Object.assign(Chart.defaults.font, { family: colour("sans"), size: 13 });

/** Writes each cluster's commonest word under it. */
const clusterNames = {
  id: "clusterNames",
  afterDatasetsDraw(chart) {
    Object.assign(chart.ctx, {
      font: `600 13px ${colour("sans")}`,
      fillStyle: colour("ink"),
      strokeStyle: colour("paper"),
      lineWidth: 4,
      lineJoin: "round",
      textAlign: "center",
    });
    chart.data.datasets.forEach((series, number) => {
      const { x, y } = chart.getDatasetMeta(number).data[0];
      for (const paint of ["strokeText", "fillText"]) chart.ctx[paint](series.data[0].word, x, y + 4);
    });
  },
};

function draw(canvas) {
  const { kind, labels, series, across } = JSON.parse(canvas.nextElementSibling.textContent);
  const map = kind === "bubble";
  const datasets = series.map((each, number) => ({
    ...each,
    clip: false,
    backgroundColor: hue(number + map, map ? 0.55 : 1),
    borderColor: hue(number + map),
    ...(kind === "line" && {
      borderWidth: 2,
      borderDash: DASHES[number % 4],
      pointStyle: POINTS[number % 4],
      pointRadius: labels.length > 60 ? 0 : 3,
      spanGaps: true,
    }),
  }));
  const hidden = { display: false, bounds: "data" };
  const names = { grid: { display: false }, ticks: { autoSkip: !across, maxRotation: 0 } };
  const values = kind === "bar" ? { ticks: { precision: 0 } } : {};
  const tooltip = map ? { callbacks: { label: ({ raw, dataset }) => `${raw.word} (${dataset.label})` } } : {};
  new Chart(canvas, {
    type: kind,
    data: { labels, datasets },
    plugins: map ? [clusterNames] : [],
    options: {
      layout: { padding: map ? 16 : 0 },
      indexAxis: across ? "y" : "x",
      scales: map ? { x: hidden, y: hidden } : across ? { y: names, x: values } : { x: names, y: values },
      plugins: { legend: { display: !map && series.length > 1, labels: { usePointStyle: true } }, tooltip },
    },
  });
}

function drawAll() {
  for (const chart of Object.values(Chart.instances)) if (!chart.canvas.isConnected) chart.destroy();
  for (const canvas of document.querySelectorAll(".chart canvas")) if (!Chart.getChart(canvas)) draw(canvas);
}

await document.fonts.ready;
drawAll();
document.addEventListener("htmx:afterSettle", drawAll);
