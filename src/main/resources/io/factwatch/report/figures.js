// Draws a table's calendar, charts and null shares. Days are numbers, counted from 1970.
const SECONDS_PER_DAY = 86400;
const CHART_HEIGHT = 180;
const HEALTHS = Object.fromEntries([...document.querySelectorAll("#legend > span")].map((each) => [each.dataset.letter, each]));
const DARK = matchMedia("(prefers-color-scheme: dark)");
const plots = [];

const date = (day) => new Date(day * SECONDS_PER_DAY * 1000);
const iso = (day) => date(day).toISOString().slice(0, 10);
const dayFormat = (options) => ((format) => (day) => format(date(day)))(new Intl.DateTimeFormat("en", { ...options, timeZone: "UTC" }).format);
const [short, weekday, shortWeekday, month] = [
  { month: "short", day: "numeric" }, { weekday: "long" }, { weekday: "short" }, { month: "long", year: "numeric" }].map(dayFormat);
const named = (day) => `${weekday(day)} ${iso(day)}`;
const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 3 }).format;
const number = new Intl.NumberFormat("en", { maximumFractionDigits: 1, maximumSignificantDigits: 4, roundingPriority: "morePrecision" }).format;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const colour = (light, dark) => () => (DARK.matches && !document.documentElement.matches(".printing") ? dark : light);

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function addHeading(parent, title, note) {
  add(add(parent, "h4", "", `${title} `), "span", "quiet", note);
}

const letterOn = ({ first, calendar }, day) => calendar[day - first] ?? "U";

function addCell(parent, days, day) {
  const health = HEALTHS[letterOn(days, day)];
  const cell = parent.appendChild(health.firstChild.cloneNode(true));
  cell.dataset.day = date(day).getUTCDate();
  return Object.assign(cell, { role: "img", title: `${named(day)}: ${health.dataset.word}` });
}

function addCase(parent, each) {
  add(parent, "a", "", `${each.check} (${each.state})`).href = `#${each.id}`;
  parent.append(` Day of the data: ${each.dataDays}.${each.detected ? ` Detected: ${each.detected}.` : ""}`);
}

function describeDay(parent, days, day) {
  add(parent, "span", "", `${named(day)}: ${HEALTHS[letterOn(days, day)].dataset.word}`);
  days.cases.filter((each) => each.listed && each.days.includes(day)).forEach((each) => addCase(add(parent, "span"), each));
}

function markCell(cells, index) {
  [...cells].forEach((cell, place) => cell.classList.toggle("chosen", place === index));
}

// Lets the arrow keys, a finger or the mouse choose one of `count` figures, and returns the function that does.
function makeReadable(area, { count, indexAt, show, follows }) {
  let chosen = count - 1;
  const choose = (move) => show((chosen = Math.max(0, Math.min(count - 1, move(chosen)))));
  const point = (event) => {
    const index = indexAt(event);
    if (index >= 0) {
      choose(() => index);
    }
  };
  area.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7, Home: -count, End: count }[event.key];
    if (step && !event.altKey && !event.metaKey) {
      event.preventDefault();
      choose((index) => index + step);
    }
  });
  area.addEventListener("focus", () => area.matches(":focus-visible") && choose((index) => index));
  area.addEventListener("click", point);
  if (follows) {
    area.addEventListener("pointermove", point);
  }
  return choose;
}

// A finger cannot hit one day of a year, so the line that gives the figure has a button to each side.
function addReadout(parent, area, label, { show, start, ...reading }) {
  Object.assign(area, { tabIndex: 0, role: "group", ariaLabel: `${label}; use the arrow keys` });
  const line = add(parent, "p", "readout");
  const buttons = [["‹", "Day before", -1], ["›", "Day after", 1]].map(([sign, ariaLabel, step]) =>
    Object.assign(add(line, "button", "", sign), { ariaLabel, tabIndex: -1, onclick: () => choose((index) => index + step) }));
  const choose = makeReadable(area, { ...reading, show: (index) => {
    [...line.children].slice(buttons.length).forEach((old) => old.remove());
    show(line, index);
  } });
  choose((last) => start ?? last);
  line.ariaLive = "polite";
}

function drawCalendar(parent, days) {
  addHeading(parent, "Health by day of the data", "");
  const area = add(parent, "div", "calendar");
  let grid;
  const cells = range(days.first, days.first + days.calendar.length - 1).map((day) => {
    const starts = !grid || date(day).getUTCDate() === 1;
    if (starts) {
      grid = add(area, "div", "month");
      add(grid, "b", "", month(day));
      [..."MTWTFSS"].forEach((initial) => add(grid, "span", "", initial));
    }
    const cell = addCell(grid, days, day);
    cell.style.gridColumnStart = starts ? date(day).getUTCDay() || 7 : "";
    if ("HU".includes(letterOn(days, day))) {
      cell.textContent = cell.dataset.day;
    }
    return cell;
  });
  addReadout(parent, area, "Health by day", {
    count: cells.length,
    indexAt: (event) => cells.indexOf(event.target),
    show: (line, index) => {
      markCell(cells, index);
      describeDay(line, days, days.first + index);
    },
  });
}

function markFailures(plot, chart) {
  const size = 5 * devicePixelRatio;
  const pen = plot.ctx;
  pen.save();
  Object.assign(pen, { strokeStyle: colour("#b3261e", "#ff7b72")(), lineWidth: 2.5 * devicePixelRatio });
  pen.setLineDash([]);
  pen.beginPath();
  for (const day of chart.failed) {
    const x = plot.valToPos(day, "x", true);
    const y = plot.valToPos(chart.observed[chart.days.indexOf(day)], "y", true);
    for (const slope of [1, -1]) {
      pen.moveTo(x - size, y - slope * size);
      pen.lineTo(x + size, y + slope * size);
    }
  }
  pen.stroke();
  pen.restore();
}

function describePoint(chart, index) {
  const figure = (values) => (values[index] === null ? null : (chart.share ? percent : number)(values[index]));
  const [observed, expected, lower, upper] = [chart.observed, chart.expected, chart.lower, chart.upper].map(figure);
  const passes = lower && upper && lower !== upper ? `${lower} to ${upper}` : upper ? `up to ${upper}` : lower && `from ${lower}`;
  const day = chart.days[index];
  return [`${chart.whole ? "Whole table after " : ""}${named(day)}: ${observed}${chart.failed.includes(day) ? ", failed" : ""}`,
    expected && `expected ${expected}`, passes && `passes ${passes}`].filter(Boolean).join(" · ");
}

function drawChart(box, chart) {
  addHeading(box, chart.title, chart.failed.length ? `✕ ${chart.failed.length} failed` : "");
  const area = add(box, "div", "plot");
  const [band, quiet, rule] = [colour("#9db8d9", "#4d6f99"), colour("#566170", "#a3aebd"), colour("#e6e9ed", "#333d4b")];
  const line = (stroke, more) => ({ stroke, points: { show: chart.days.length < 3 }, ...more });
  const axis = (more) => ({ stroke: quiet, ticks: { stroke: rule }, ...more });
  const lower = chart.lower.map((bound, index) => bound ?? (chart.upper[index] !== null && chart.observed[index] >= 0 ? 0 : null));
  const plot = new uPlot({
    width: box.clientWidth,
    height: CHART_HEIGHT,
    padding: [8, 22, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false } },
    scales: { x: { time: false, range: (_, least, most) => [least - 0.5, most + 0.5] } },
    series: [{}, line(band), line(band), line(quiet, { dash: [3, 3] }), line(colour("#1b2430", "#e4e8ee"), { width: 1.5 })],
    bands: [{ series: [2, 1], fill: "#7fa3d040" }],
    axes: [
      axis({ size: 28, space: 56, grid: { show: false }, incrs: [1, 2, 7, 14, 28, 56, 91, 182], values: (_, ticks) => ticks.map(short) }),
      axis({ size: 58, grid: { width: 1, stroke: rule }, values: (_, ticks) => ticks.map(chart.share ? percent : compact) }),
    ],
    hooks: { draw: [(drawn) => markFailures(drawn, chart)] },
  }, [chart.days, lower, chart.upper, chart.expected, chart.observed], area);
  let chosen;
  const placeCursor = () => queueMicrotask(() => plot.setCursor({ left: plot.valToPos(chart.days[chosen], "x"), top: 0 }));
  addReadout(box, area, chart.title, {
    count: chart.days.length,
    start: chart.failed.length ? chart.days.indexOf(chart.failed.at(-1)) : undefined,
    follows: true,
    indexAt: (event) => plot.posToIdx(event.clientX - plot.over.getBoundingClientRect().left),
    show: (readout, index) => {
      chosen = index;
      placeCursor();
      add(readout, "span", "", describePoint(chart, index));
    },
  });
  plots.push(plot);
  new ResizeObserver(() => {
    if (box.clientWidth && !document.documentElement.matches(".printing")) {
      plot.setSize({ width: box.clientWidth, height: CHART_HEIGHT });
      placeCursor();
    }
  }).observe(box);
}

function drawNullShares(box, column, days) {
  addHeading(box, `Nulls in ${column.title}`, `${short(days[0])} to ${short(days.at(-1))}; bluer is emptier, a red cap failed`);
  const area = add(box, "div", "heat");
  const shares = days.map((day) => column.observed[column.days.indexOf(day)]);
  const cells = days.map((day, index) => {
    const cell = add(area, "i", column.failed.includes(day) ? "failed" : "");
    cell.style.setProperty("--depth", `${100 * Math.sqrt(shares[index] ?? 0)}%`);
    return cell;
  });
  addReadout(box, area, `Nulls in ${column.title}`, {
    count: days.length,
    follows: true,
    indexAt: (event) => Math.floor((days.length * (event.clientX - area.getBoundingClientRect().left)) / area.clientWidth),
    show: (line, index) => {
      markCell(cells, index);
      const share = shares[index] === undefined ? "not measured" : `${percent(shares[index])} null`;
      add(line, "span", "", `${named(days[index])}: ${share}${column.failed.includes(days[index]) ? ", failed" : ""}`);
    },
  });
}

function drawFigures(parent, days, figures) {
  if (!days.calendar) {
    add(parent, "p", "quiet", "No day has been judged yet.");
  } else {
    drawCalendar(parent, days);
  }
  const [charts, nulls] = [add(parent, "div", "charts"), add(parent, "div", "charts")];
  // All boxes come first, since their number decides their width.
  figures.charts.map((chart) => [add(charts, "div"), chart]).forEach(([box, chart]) => drawChart(box, chart));
  figures.heat.forEach((column) => drawNullShares(add(nulls, "div"), column, range(figures.heatFirst, figures.heatLast)));
  if (figures.hidden) {
    add(parent, "p", "quiet", `${figures.hidden} more metrics are in metrics_latest.`);
  }
}

const redrawCharts = () => plots.forEach((plot) => plot.redraw(false, true));
DARK.addEventListener("change", redrawCharts);
