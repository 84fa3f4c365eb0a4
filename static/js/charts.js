// Draws every chart that verbetacao/core/charts.py describes, in the page's own colours.
import "../vendor/chart.umd.min.js";

/**
 * @typedef {object} ChartDescription The JSON that follows each canvas.
 * @property {"bar" | "line" | "bubble"} kind A bubble chart is the map of categories.
 * @property {Array<string | number>} labels
 * @property {Array<{label: string, data: Array}>} series
 * @property {boolean} horizontal Whether the bars lie flat.
 */

const FIRST_HUE = 195;
const GOLDEN_ANGLE = 137.5;
const BUBBLE_OPACITY = 0.55;
const FONT_SIZE = 13;
// Lines differ in their dashes and points too, so colour is never the only sign.
const DASHES = [[], [6, 3], [2, 3], [10, 3, 2, 3]];
const POINT_STYLES = ["circle", "rect", "triangle", "rectRot"];
const MOST_POINTS_DRAWN = 60;

const pageStyle = getComputedStyle(document.documentElement);
const cssVariable = (name) => pageStyle.getPropertyValue(`--${name}`).trim();
const isDark = matchMedia("(prefers-color-scheme: dark)").matches;

/** The page's accent for the first series, and then hues a golden angle apart. */
function seriesColour(index, opacity = 1) {
  if (index === 0) return cssVariable("accent");
  const hue = (FIRST_HUE + index * GOLDEN_ANGLE) % 360;
  const lightness = isDark ? 65 : 42;
  return `hsl(${hue} 55% ${lightness}% / ${opacity})`;
}

/** A Chart.js plugin that writes each cluster's commonest word under it. */
const clusterNames = {
  id: "clusterNames",
  afterDatasetsDraw(chart) {
    const pen = chart.ctx;
    pen.font = `600 ${FONT_SIZE}px ${cssVariable("sans")}`;
    pen.fillStyle = cssVariable("ink");
    pen.strokeStyle = cssVariable("paper");
    pen.lineWidth = 4;
    pen.lineJoin = "round";
    pen.textAlign = "center";
    for (const [index, cluster] of chart.data.datasets.entries()) {
      const word = cluster.data[0].word;
      const bubble = chart.getDatasetMeta(index).data[0];
      const baseline = bubble.y + 4;
      pen.strokeText(word, bubble.x, baseline);
      pen.fillText(word, bubble.x, baseline);
    }
  },
};

/** @param {ChartDescription} description */
function mapConfiguration({ labels, series }) {
  // The accent cannot be made translucent, so the colours start from the second.
  const datasets = series.map((cluster, index) => ({
    ...cluster,
    clip: false,
    backgroundColor: seriesColour(index + 1, BUBBLE_OPACITY),
    borderColor: seriesColour(index + 1),
  }));
  const hiddenAxis = { display: false, bounds: "data" };
  const describeBubble = ({ raw, dataset }) => `${raw.word} (${dataset.label})`;
  return {
    type: "bubble",
    data: { labels, datasets },
    plugins: [clusterNames],
    options: {
      layout: { padding: 16 },
      scales: { x: hiddenAxis, y: hiddenAxis },
      plugins: { legend: { display: false }, tooltip: { callbacks: { label: describeBubble } } },
    },
  };
}

function lineStyle(index, pointCount) {
  return {
    borderWidth: 2,
    borderDash: DASHES[index % DASHES.length],
    pointStyle: POINT_STYLES[index % POINT_STYLES.length],
    pointRadius: pointCount > MOST_POINTS_DRAWN ? 0 : 3,
    spanGaps: true,
  };
}

/** @param {ChartDescription} description */
function barOrLineConfiguration({ kind, labels, series, horizontal }) {
  const datasets = series.map((oneSeries, index) => {
    const colour = seriesColour(index);
    const style = kind === "line" ? lineStyle(index, labels.length) : {};
    return { ...oneSeries, ...style, clip: false, backgroundColor: colour, borderColor: colour };
  });
  const labelAxis = { grid: { display: false }, ticks: { autoSkip: !horizontal, maxRotation: 0 } };
  const valueAxis = kind === "bar" ? { ticks: { precision: 0 } } : {};
  return {
    type: kind,
    data: { labels, datasets },
    options: {
      indexAxis: horizontal ? "y" : "x",
      scales: horizontal ? { y: labelAxis, x: valueAxis } : { x: labelAxis, y: valueAxis },
      plugins: { legend: { display: series.length > 1, labels: { usePointStyle: true } } },
    },
  };
}

function draw(canvas) {
  const description = JSON.parse(canvas.nextElementSibling.textContent);
  const isMap = description.kind === "bubble";
  const configuration = isMap ? mapConfiguration(description) : barOrLineConfiguration(description);
  new Chart(canvas, configuration);
}

/** htmx replaces parts of a page, so some charts may have left it and others may be new. */
function drawAll() {
  for (const chart of Object.values(Chart.instances)) {
    if (!chart.canvas.isConnected) chart.destroy();
  }
  for (const canvas of document.querySelectorAll(".chart canvas")) {
    if (!Chart.getChart(canvas)) draw(canvas);
  }
}

Chart.defaults.color = cssVariable("muted");
Chart.defaults.borderColor = cssVariable("line");
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.locale = document.documentElement.lang;
Chart.defaults.font.family = cssVariable("sans");
Chart.defaults.font.size = FONT_SIZE;

await document.fonts.ready;
drawAll();
document.addEventListener("htmx:afterSettle", drawAll);
