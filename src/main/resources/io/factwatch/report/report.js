// The week of all tables, search, addresses and printing.
const WEEK = 7;
const CARDS_UNFOLDED = 20;
const MOST_TABLES_PRINTED = 25;
const byId = (id) => document.getElementById(id);
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const tables = all(".table").map((element) => ({ element, days: JSON.parse(element.dataset.days), strip: element.querySelector(".days") }));
const newestDay = Number(byId("tables").dataset.last);
const oldestDay = Math.min(newestDay, ...tables.filter(({ days }) => days.calendar).map(({ days }) => days.first));
const shownTables = () => tables.filter(({ element }) => !element.hidden);
let week = [];

const incidentsOfWeek = ({ days }) => days.cases.filter((each) => each.incident && each.days.some((day) => week.includes(day))).length;

function summarizeWeek() {
  const shown = shownTables();
  const healthy = ({ days }, day) => "HN".includes(letterOn(days, day));
  const dates = document.querySelector("#dates .days");
  dates.replaceChildren();
  for (const day of week) {
    const heading = add(dates, "span");
    add(heading, "span", "", shortWeekday(day));
    add(heading, "b", "", short(day));
    add(heading, "small", "", `${shown.filter((table) => healthy(table, day)).length} ✓`);
  }
  const throughout = shown.filter((table) => week.every((day) => healthy(table, day))).length;
  const incidents = "incidents" in byId("tables").dataset ? `${counted(shown.reduce((sum, table) => sum + incidentsOfWeek(table), 0), "incident")}; ` : "";
  byId("week").textContent = `${named(week[0])} to ${named(week.at(-1))}: ${incidents}${throughout} of ${counted(shown.length, "table")} healthy on all seven days.`;
}

function showWeek(until) {
  const last = Math.min(newestDay, Math.max(oldestDay, until));
  week = range(last - WEEK + 1, last);
  for (const table of tables) {
    table.strip.replaceChildren();
    week.forEach((day) => addCell(table.strip, table.days, day));
    table.element.querySelector(".count")?.replaceChildren(incidentsOfWeek(table));
    table.element.querySelector(".readout").replaceChildren();
  }
  byId("earlier").disabled = week[0] <= oldestDay;
  byId("later").disabled = last === newestDay;
  if (document.activeElement !== byId("until")) {
    Object.assign(byId("until"), { min: iso(oldestDay), max: iso(newestDay), value: iso(last) });
  }
  summarizeWeek();
}

// A table is drawn when it is first opened, which keeps a page of many tables quick.
function setOpen({ element, days }, open) {
  element.classList.toggle("open", open);
  element.querySelector(".toggle").ariaExpanded = open;
  element.querySelector(".body").hidden = !open;
  const parent = element.querySelector(".figures");
  if (open && !parent.hasChildNodes()) {
    days.cases.filter((each) => each.listed).slice(0, CARDS_UNFOLDED).forEach((each) => addCase(add(element.querySelector(".cases"), "li"), each));
    drawFigures(parent, days, JSON.parse(element.dataset.figures));
  }
}

function fold(list, most) {
  const cards = all("article:not([hidden])", list);
  cards.forEach((card, index) => card.classList.toggle("folded", index >= most));
  Object.assign(list.querySelector(".more"), { hidden: cards.length <= most, textContent: `Show all ${number(cards.length)}` });
}

function search() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.toLowerCase().includes(word));
  const cards = all("article.card");
  cards.forEach((card) => (card.hidden = words.length > 0 && !matches(card.textContent)));
  const troubled = new Set(cards.filter((card) => !card.hidden).map((card) => card.dataset.table));
  tables.forEach(({ element }) => (element.hidden = !matches(element.dataset.words) && !troubled.has(element.dataset.table)));
  all(".list").forEach((list) => fold(list, CARDS_UNFOLDED));
  const found = (id) => all(`#${id} article:not([hidden])`).length;
  byId("found").textContent = words.length
    ? `Found ${counted(found("tables"), "table")}, ${counted(found("attention"), "failure")} and ${counted(found("incidents"), "incident")}.`
    : "";
  summarizeWeek();
}

function addressed() {
  try {
    return byId(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return byId(location.hash.slice(1));
  }
}

function goToAddress() {
  const target = addressed()?.closest("article, section");
  byId("lost").hidden = Boolean(target) || !location.hash;
  document.querySelector(".addressed")?.classList.remove("addressed");
  if (target?.matches("article")) {
    if (target.hidden) {
      byId("search").value = "";
      search();
    }
    target.classList.remove("folded");
    target.classList.add("addressed");
    tables.filter(({ element }) => element === target).forEach((table) => setOpen(table, true));
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }
  if (location.hash) {
    (target ?? byId("lost")).scrollIntoView();
  }
}

async function copyCommand(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    // A page that came over plain HTTP has no clipboard.
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
}

addEventListener("beforeprint", () => {
  const shown = shownTables();
  const opened = shown.length > MOST_TABLES_PRINTED ? [] : shown.filter(({ element }) => !element.matches(".open"));
  document.documentElement.classList.add("printing");
  byId("unprinted").hidden = shown.length <= MOST_TABLES_PRINTED;
  redrawCharts();
  opened.forEach((table) => setOpen(table, true));
  addEventListener("afterprint", () => {
    document.documentElement.classList.remove("printing");
    byId("unprinted").hidden = true;
    opened.forEach((table) => setOpen(table, false));
    redrawCharts();
  }, { once: true });
});

for (const table of tables) {
  table.element.querySelector(".toggle").onclick = () => setOpen(table, !table.element.matches(".open"));
  makeReadable(table.strip, {
    count: WEEK,
    indexAt: (event) => [...table.strip.children].indexOf(event.target),
    show: (index) => {
      const readout = table.element.querySelector(".readout");
      markCell(table.strip.children, index);
      readout.replaceChildren();
      describeDay(readout, table.days, week[index]);
    },
  });
}
all(".more").forEach((button) => (button.onclick = () => fold(button.parentNode, Infinity)));
all(".copy").forEach((button) => (button.onclick = () => copyCommand(button)));
byId("earlier").onclick = () => showWeek(week.at(-1) - WEEK);
byId("later").onclick = () => showWeek(week.at(-1) + WEEK);
byId("until").onchange = ({ target }) => target.value && showWeek(target.valueAsNumber / SECONDS_PER_DAY / 1000);
byId("search").oninput = search;
addEventListener("hashchange", goToAddress);
// A link to the present address changes nothing, yet its table may have been closed or searched away since.
addEventListener("click", ({ target }) => target.hash && target.hash === location.hash && goToAddress());
showWeek(newestDay);
search();
goToAddress();
