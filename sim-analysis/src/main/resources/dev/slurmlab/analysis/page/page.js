"use strict";
const options = JSON.parse(document.getElementById("charts").textContent);
const SECONDS = { days: 86400, hours: 3600, minutes: 60, seconds: 1 };
function withUnit(value, unit) {
  if (typeof value !== "number") return "-";
  const own = SECONDS[unit] && (Object.keys(SECONDS).find((name) => Math.abs(value) * SECONDS[unit] >= SECONDS[name]) ?? "seconds");
  return own ? `${+((value * SECONDS[unit]) / SECONDS[own]).toFixed(1)} ${own}` : `${value} ${unit}`;
}
// Runs have steps of their own, and ECharts would show only the one that lies nearest.
function everyLine(lines, unit) {
  return ([{ axisValue, axisValueLabel }]) => {
    const nearest = (data) => data.reduce((best, point) => (Math.abs(point[0] - axisValue) < Math.abs(best[0] - axisValue) ? point : best));
    const covers = ({ data }) => data[0][0] <= axisValue && axisValue <= data.at(-1)[0];
    return [axisValueLabel, ...lines.filter(covers).map(({ name, data }) => `${name}: ${withUnit(nearest(data)[1], unit ?? "")}`)].join("\n");
  };
}
// Each stroke's name begins "Job ID of USER,".
function offerSearch(chart, series) {
  const input = Object.assign(document.createElement("input"), { type: "search", placeholder: "Find a job id or a user", ariaLabel: "Find a job" });
  const found = Object.assign(document.createElement("p"), { className: "code", hidden: true });
  chart.getDom().before(input, found);
  input.oninput = () => {
    const word = input.value.trim();
    const kept = (strokes) => strokes.filter(({ name }) => !word || name.split(",")[0].split(" ").slice(1).includes(word));
    const jobs = kept(series[0].data);
    const rows = new Set(jobs.map(({ coords }) => coords[0][1]));
    const marks = ({ data, symbolSize }) => (symbolSize ? { data: data.filter((point) => rows.has(point[1])), symbolSize: word ? 8 : symbolSize } : {});
    chart.setOption({ series: series.map((one) => (one.type === "lines" ? { data: kept(one.data) } : marks(one))) });
    found.hidden = !word;
    found.textContent = jobs.length === 1 ? jobs[0].name : jobs.length ? `${jobs.length} jobs` : "No job that is drawn here; slurmlab explain knows them all.";
  };
}
const charts = Array.from(document.querySelectorAll(".chart"), (element, index) => {
  const chart = echarts.init(element, null, { locale: "EN", devicePixelRatio: 2 });
  const option = options[index];
  // An axis names its unit in brackets, and a tooltip should too.
  const unit = /\((.*)\)$/.exec((option.yAxis.type === "category" ? option.xAxis : option.yAxis).name ?? "")?.[1];
  if (unit && option.tooltip.trigger === "axis") {
    option.tooltip.valueFormatter = (value) => withUnit(value, unit);
  }
  const lines = option.series.filter(({ type, data }) => type === "line" && data.length);
  if (lines.length > 1 && option.tooltip.trigger === "axis") {
    option.tooltip.formatter = everyLine(lines, unit);
  }
  option.xAxis.axisLabel = { ...option.xAxis.axisLabel, hideOverlap: true, padding: [0, 4] };
  // On a phone the legend needs a row of its own.
  option.grid.top += option.legend.show && element.clientWidth < 500 ? 20 : 0;
  chart.setOption(option);
  if (option.series[0]?.data[0]?.name?.startsWith("Job ")) offerSearch(chart, option.series);
  return chart;
});
addEventListener("resize", () => charts.forEach((chart) => chart.resize()));
// On paper, a chart's layers are one picture, and nothing is folded.
addEventListener("beforeprint", () => {
  document.querySelectorAll(".paper").forEach((picture) => picture.remove());
  charts.forEach((chart, index) => {
    const showSliders = (show) => chart.setOption({ dataZoom: options[index].dataZoom.map(() => ({ show })) });
    showSliders(false);
    chart.getDom().after(Object.assign(chart.renderToCanvas({ pixelRatio: 2 }), { className: "paper", style: "" }));
    showSliders(true);
  });
  document.querySelectorAll("main details").forEach((folded) => (folded.open = true));
});
document.body.dataset.drawn = charts.length;
