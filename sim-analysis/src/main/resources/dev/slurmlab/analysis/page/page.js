"use strict";
const options = JSON.parse(document.getElementById("charts").textContent);
const SECONDS = { days: 86400, hours: 3600, minutes: 60, seconds: 1 };
function withUnit(value, unit) {
  if (typeof value !== "number") return "-";
  const own = SECONDS[unit] && (Object.keys(SECONDS).find((name) => Math.abs(value) * SECONDS[unit] >= SECONDS[name]) ?? "seconds");
  return own ? `${+((value * SECONDS[unit]) / SECONDS[own]).toFixed(1)} ${own}` : `${value} ${unit}`;
}
const charts = Array.from(document.querySelectorAll(".chart"), (element, index) => {
  const chart = echarts.init(element, null, { locale: "EN", devicePixelRatio: 2 });
  const option = options[index];
  // An axis names its unit in brackets, and a tooltip should too.
  const unit = /\((.*)\)$/.exec((option.yAxis.type === "category" ? option.xAxis : option.yAxis).name ?? "")?.[1];
  if (unit && option.tooltip.trigger === "axis") {
    option.tooltip.valueFormatter = (value) => withUnit(value, unit);
  }
  chart.setOption(option);
  return chart;
});
addEventListener("resize", () => charts.forEach((chart) => chart.resize()));
// On paper, a chart's layers are one picture, and nothing is folded.
addEventListener("beforeprint", () => {
  document.querySelectorAll(".paper").forEach((picture) => picture.remove());
  charts.forEach((chart) => chart.getDom().after(Object.assign(chart.renderToCanvas({ pixelRatio: 2 }), { className: "paper", style: "" })));
  document.querySelectorAll("main details").forEach((folded) => (folded.open = true));
});
document.body.dataset.drawn = charts.length;
