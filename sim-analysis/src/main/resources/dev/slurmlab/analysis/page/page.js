"use strict";
const options = JSON.parse(document.getElementById("charts").textContent);
const charts = Array.from(document.querySelectorAll(".chart"), (element, index) => {
  const chart = echarts.init(element, null, { locale: "EN", devicePixelRatio: 2 });
  chart.setOption(options[index]);
  return chart;
});
addEventListener("resize", () => charts.forEach((chart) => chart.resize()));
document.body.dataset.drawn = charts.length;
