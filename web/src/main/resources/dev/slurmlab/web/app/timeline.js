import {api} from './api.js';
import {chart, COLOURS, duration, h, remember} from './ui.js';

/** The queue, the CPUs and the nodes on one time axis. Each zoom fetches its own detail. */
export class Timeline {
  /**
   * @param {string} run @param {(seconds: number) => string} time @param {URLSearchParams} query which keeps the zoom
   * @param {(seconds: number) => void} peaked hears when the queue was longest @param {(seconds: number) => void} picked
   */
  constructor(run, time, query, peaked, picked) {
    this.run = run;
    this.time = time;
    this.note = h('small');
    this.asked = 0;
    this.element = h('div', {}, chart('Jobs waiting, CPUs in use and the jobs on each node, over time', 620, drawn => {
      /** @type {ReturnType<typeof setTimeout> | undefined} */
      let timer;
      drawn.on('datazoom', () => {
        clearTimeout(timer);
        const {startValue, endValue} = drawn.getOption().dataZoom[0];
        timer = setTimeout(() => {
          remember(query, 'zoom', `${Math.floor(startValue)}-${Math.ceil(endValue)}`);
          this.load(drawn, `?from=${Math.floor(startValue)}&until=${Math.ceil(endValue)}`);
        }, 120);
      });
      drawn.on('click', {seriesIndex: 2}, (/** @type {any} */ box) => location.assign(`#/runs/${run}/${encodeURIComponent(box.name)}`));
      drawn.getZr().on('click', (/** @type {any} */ at) => {
        const point = [at.offsetX, at.offsetY];
        if (drawn.containPixel({gridIndex: [0, 1]}, point)) picked(Math.round(drawn.convertFromPixel({gridIndex: 0}, point)[0]));
      });
      drawn.getZr().on('dblclick', () => drawn.dispatchAction({type: 'dataZoom', start: 0, end: 100}));
      this.load(drawn, '').then(data => {
        if (!data) return;
        peaked(data.peak_at);
        drawn.dispatchAction({type: 'takeGlobalCursor', key: 'dataZoomSelect', dataZoomSelectActive: true});
        const [startValue, endValue] = query.get('zoom')?.split('-').map(Number) ?? [];
        if (endValue) drawn.dispatchAction({type: 'dataZoom', startValue, endValue});
      });
    }), this.note);
  }

  /** @param {any} drawn @param {string} range */
  async load(drawn, range) {
    const turn = ++this.asked;
    const data = await api(`runs/${this.run}/zoom${range}`).catch(cause => void (this.note.textContent = cause.message));
    if (!data || turn !== this.asked || drawn.isDisposed()) return null;
    /** @type {any[]} */
    const jobs = data.jobs;
    const nodes = [...new Set(jobs.flatMap(job => job.on))].sort(new Intl.Collator('en', {numeric: true}).compare);
    const rows = new Map(nodes.map((node, row) => [node, row]));
    const users = [...new Set(jobs.map(job => job.user))].sort();
    if (!range) drawn.setOption(this.frame(data));
    drawn.setOption({
      yAxis: [{}, {}, {data: nodes}],
      series: [this.line('Jobs waiting', 0, data.times, data.waiting), this.line('CPUs in use', 1, data.times, data.cpus), {
        type: 'custom', xAxisIndex: 2, yAxisIndex: 2, clip: true, progressive: 0, encode: {x: [1, 2], y: 0}, renderItem: box,
        tooltip: {trigger: 'item', formatter: (/** @type {any} */ item) => this.describe(item.data.job)},
        data: jobs.flatMap(job => job.on.map((/** @type {string} */ node) =>
          ({name: job.job_id, job, value: [rows.get(node), job.start, job.end, users.indexOf(job.user)]}))),
      }, {...this.line('Most waiting', 0, data.times, data.most_waiting), color: COLOURS[0], areaStyle: undefined, lineStyle: {width: 1, type: 'dotted'}}],
    });
    this.note.textContent = `Here the queue peaks at ${data.peak.toLocaleString()} on ${this.time(data.peak_at)}. `
      + `Curves are means over steps of ${duration(data.step_s)}, suspended jobs included; the dotted one is each step's longest queue. ` + (!data.placed ? 'No job here has a NodeList, so no nodes are drawn. '
      : jobs.length < data.placed ? `The largest ${jobs.length} of ${data.placed} jobs are drawn. ` : '')
      + 'Scroll or drag to zoom, and click twice to see all. Click a curve to see that moment, or a job to see its story.';
    return data;
  }

  /** @param {any} data */
  frame(data) {
    const zoom = {xAxisIndex: [0, 1, 2], filterMode: 'none', minValueSpan: 60};
    return {
      grid: [[30, 90], [160, 90], [290, 250]].map(([top, height]) => ({top, height, left: 64, right: 16})),
      axisPointer: {link: [{xAxisIndex: 'all'}]},
      tooltip: {trigger: 'axis', formatter: (/** @type {any[]} */ points) => [this.time(points[0].value[0]),
        ...points.filter(one => one.seriesIndex !== 2).map(one => `${one.seriesName}: ${one.value[1].toFixed(1)}`)].join('\n')},
      xAxis: [0, 1, 2].map(gridIndex => ({gridIndex, min: data.began, max: data.ended, splitLine: {show: false}, axisPointer: {show: gridIndex < 2},
        axisLabel: {show: gridIndex === 2, hideOverlap: true, showMinLabel: false, showMaxLabel: false, formatter: (/** @type {number} */ at) => this.time(at).slice(5, 16)}})),
      yAxis: [{name: 'Jobs waiting', splitNumber: 2}, {name: 'CPUs in use', gridIndex: 1, splitNumber: 2},
        {name: 'Nodes', type: 'category', gridIndex: 2, inverse: true, nameLocation: 'start'}],
      // The toolbox is out of sight; its tool for zooming by a drag is always in hand.
      toolbox: {top: -100, feature: {dataZoom: {xAxisIndex: zoom.xAxisIndex, yAxisIndex: 'none', filterMode: 'none'}}},
      dataZoom: [{type: 'inside', moveOnMouseMove: false, ...zoom}, {type: 'slider', height: 20, bottom: 16, showDetail: false, showDataShadow: false, ...zoom}],
    };
  }

  /** @param {string} name @param {number} axis @param {number[]} times @param {number[]} values */
  line(name, axis, times, values) {
    return {name, type: 'line', xAxisIndex: axis, yAxisIndex: axis, showSymbol: false, lineStyle: {width: 1.4}, areaStyle: {opacity: 0.15},
      data: times.map((time, at) => [time, values[at]])};
  }

  /** @param {any} job */
  describe(job) {
    return `Job ${job.job_id} of ${job.user}\n${job.cpus} CPUs on ${job.nodes}\nwaited ${duration(job.wait_s)}, ran ${duration(job.ran_s)}\nfrom ${this.time(job.start)}`;
  }
}

/** A job on a node, never too thin to be seen. @param {unknown} _ @param {any} item */
function box(_, item) {
  const [x, y] = item.coord([item.value(1), item.value(0)]);
  const height = 0.8 * item.size([0, 1])[1];
  return {type: 'rect', shape: {x, y: y - height / 2, width: Math.max(1.5, item.coord([item.value(2), 0])[0] - x - 0.5), height},
    style: {fill: COLOURS[item.value(3) % COLOURS.length], opacity: 0.75}};
}
