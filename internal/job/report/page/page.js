// The page. Text from the build goes only into text nodes.

const PALETTE = ["#7fb0f5", "#f7b267", "#7fd1ae", "#f29a9a", "#b9a2f0", "#f0d46a", "#76cfe0", "#eea3d3", "#b3d37a", "#d0ae92"];
const OTHER_TYPES = "#c3c9d6";
const BUNDLE_GROUPINGS = {"By bundle": ["container", "type"], "By type": ["type", "container"]};
const PACKAGE_GROUPINGS = {"By folder": ["folder"], "By class": ["type"]};
// What the page calls things when it shows packages.
const PACKAGE_WORDS = {
  "Largest objects": "Largest assets", "Dangling references": "Broken references", "Uncompressed objects": "Uncompressed",
  "Type": "Class", "Bundle": "Package", "Field": "Reference", "Whole build": "Everything", "Search names, types and bundles": "Search names, classes and folders",
};
const MAX_TILES = 300, MIN_TILE_AREA = 300, BATCHES = 12, HEADING = 22, LABEL_MARGIN = 13, PAGE_ROWS = 50, OPEN_FOLDER = 110, CUT_LABEL = 64;

const state = {tab: "Largest objects", rows: PAGE_ROWS, terms: [], found: new Map(), trail: []};
const tilePaths = new WeakMap(); // for each tile, the nodes from the map's root down to it
const zoomPaths = new WeakMap(); // and down to the innermost frame that it is or lies in
const ruler = document.createElement("canvas").getContext("2d");
let build, colors, filesBySize, groupings;

const byID = id => document.getElementById(id);
const current = () => state.trail.at(-1);
const word = text => build.packages && PACKAGE_WORDS[text] || text;
const placeOf = i => build.paths[build.objects.container[i]];
const widthOf = text => ruler.measureText(text).width;
const colorOf = type => colors.get(type) ?? OTHER_TYPES;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(onclick, ...children) {
  return Object.assign(element("button", "", ...children), {onclick});
}

function choice(label, chosen, onclick, ...extra) {
  const made = button(onclick, word(label), ...extra);
  made.setAttribute("aria-pressed", label === chosen);
  return made;
}

function swatch(type) {
  const made = element("span", "swatch");
  made.style.background = colorOf(type);
  return made;
}

function drawTotals(root) {
  const {totals, containers} = build;
  const figure = (name, value, warn) => element("div", warn && "warn", element("dt", "", word(name)), element("dd", "", value));
  const sizeFigure = (name, size, warn) => Object.assign(figure(name, bytes(size), warn), {title: counted(size, "byte")});
  Object.assign(byID("notice"), {textContent: build.notice, hidden: !build.notice});
  byID("sizes").textContent = build.sizes;
  byID("totals").replaceChildren(
    sizeFigure("On disk", containers.reduce((sum, container) => sum + container.size, 0)),
    sizeFigure("Uncompressed objects", root.size),
    figure("Files", number(filesBySize.length)),
    build.packages ? figure("Packages", number(totals.packages)) : figure("Objects", number(root.indices.length)),
    sizeFigure("Wasted on duplicates", totals.wasted, totals.wasted > 0),
    figure("Dangling references", number(totals.dangling), totals.dangling > 0),
    ...build.tables.filter(table => table.figure && table.count > 0).map(table => sizeFigure(table.title, table.size, true)),
    totals.problems > 0 ? figure("Problems", number(totals.problems), true) : "");
}

function drawTrail() {
  const above = state.trail.slice(0, -1).map((node, n) => button(() => zoom(state.trail.slice(0, n + 1)), node.label));
  const {label, size, indices} = current();
  byID("trail").replaceChildren(...above, element("b", "", label), element("span", "", `${bytes(size)} in ${counted(indices.length, objectNoun(build))}`));
}

function drawMap() {
  const map = byID("map"), tiles = document.createDocumentFragment();
  drawChildren(tiles, current(), [], {x: 0, y: 0, width: map.clientWidth, height: map.clientHeight});
  map.replaceChildren(tiles);
}

function drawChildren(tiles, parent, path, box) {
  const outermost = path.length === 0, minimum = parent.size * MIN_TILE_AREA / (box.width * box.height);
  const children = childrenOf(build, parent, {limit: MAX_TILES, minimum, batchSize: outermost ? parent.size / BATCHES : Infinity});
  for (const [node, place] of squarify(children, box)) {
    if (place.width < 1 || place.height < 1) continue;
    // Nearly all of a project is in /Game, so its large folders are opened too.
    const opens = outermost ? place.width > 48 && place.height > 2 * HEADING : node.skip && Math.min(place.width, place.height) > OPEN_FOLDER;
    const preview = opens && previewOf(build, node);
    tiles.append(makeTile([...path, node], place, Boolean(preview)));
    if (preview) {
      const inside = {x: place.x + 3, y: place.y + HEADING, width: place.width - 8, height: place.height - HEADING - 5};
      drawChildren(tiles, preview, [...path, node], inside);
    }
  }
}

function makeTile(path, {x, y, width, height}, isGroup) {
  const node = path.at(-1), outermost = path.length === 1, gap = (outermost || isGroup) && node.levels && Math.min(width, height) > 8 ? 3 : 1;
  const tile = element(outermost ? "button" : "div", isGroup ? "tile group" : "tile leaf");
  Object.assign(tile.style, {left: `${x}px`, top: `${y}px`, width: `${Math.max(width - gap, 1)}px`, height: `${Math.max(height - gap, 1)}px`});
  if (!isGroup) tile.style.background = colorOf(mainType(node));
  if (width > 40 && height > HEADING) tile.append(makeLabel(node, width - LABEL_MARGIN - gap, height, isGroup, outermost));
  if (outermost) tile.setAttribute("aria-label", `${node.label}, ${bytes(node.size)}`);
  if (isGroup && path.length % 2 === 0) tile.classList.add("inner");
  tilePaths.set(tile, path);
  zoomPaths.set(tile, outermost || isGroup ? path : path.slice(0, -1));
  return tile;
}

function makeLabel(node, room, height, isGroup, outermost) {
  const names = spellings(node), size = bytes(node.size);
  // Inside another tile, colour says more than a few letters of a name.
  const name = names.find(text => widthOf(text) <= room) ?? (outermost || isGroup || room > CUT_LABEL ? names.at(-1) : "");
  const showsSize = name && (isGroup ? widthOf(`${name} ${size}`) <= room : widthOf(size) <= room && height > 40);
  return element("span", "label", element("b", "", name), showsSize ? element("i", "", size) : "");
}

// spellings returns ever shorter names for a node. A bundle's hash and extension say nothing.
function spellings({label, short, isFile, isBatch}) {
  if (isBatch) return [label, label.split(" up to ")[0]];
  if (!isFile) return [label, short ?? label];
  const stem = label.replace(/(?<=[^/])([_-][0-9a-f]{16,})?\.(bundle|assetbundle|ab)$/i, "");
  const base = stem.slice(stem.lastIndexOf("/") + 1);
  return [stem, base, base.replace(/\.assets$/, "")];
}

function mainType(node) {
  if (node.type !== undefined || node.isBatch) return node.type;
  return node.mainType ??= groupsOf(build, node.levels[0] === "type" ? node : {indices: node.indices, levels: ["type"]})[0].type;
}

function describe(path) {
  const node = path.at(-1), i = node.object;
  const share = `${bytes(node.size)}, ${(100 * node.size / current().size).toFixed(1)}% of this view`;
  if (i === undefined) return `${path.map(step => step.label).join(" \u203a ")}\n${share}\n${counted(node.indices.length, objectNoun(build))}`;
  return `${node.label}\n${share}\n${build.types[node.type]}${build.packages ? "" : `, ID ${objectID(build, i)}`}\n${placeOf(i)}`;
}

function showTip(event) {
  const tip = byID("tip"), path = tilePaths.get(event.target);
  tip.hidden = !path;
  if (!path) return;
  const thumbnail = build.thumbnailOf.get(path.at(-1).object);
  tip.replaceChildren(describe(path), thumbnail ? picture(thumbnail) : "");
  tip.style.left = `${Math.max(Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 24), 0)}px`;
  tip.style.top = `${event.clientY + 18}px`;
}

function zoomInto(event) {
  const path = zoomPaths.get(event.target);
  if (path?.at(-1).levels) zoom([...state.trail, ...path]);
}

function zoom(trail) {
  Object.assign(state, {trail, rows: PAGE_ROWS});
  byID("tip").hidden = true;
  drawTrail();
  drawMap();
  drawGallery();
  drawTable();
}

// searched keeps the records in one of whose texts each search term occurs.
function searched(records) {
  const matches = record => state.terms.every(term => Object.values(record).some(text => typeof text === "string" && term.test(text)));
  if (!state.found.has(records)) state.found.set(records, records.filter(matches));
  return state.found.get(records);
}

// Each table has rows, and columns of [heading, class, value]. A bar's value is a size.
const TABLES = {
  "Largest objects": {
    rows: () => current().indices,
    columns: [
      ["Name", "", i => withPicture(build.thumbnailOf.get(i), build.objects.name[i])],
      ["Type", "", i => element("span", "", swatch(build.objects.type[i]), build.types[build.objects.type[i]])],
      ["Bundle", "dim", placeOf],
      ["ID", "number dim", i => objectID(build, i)],
      ["Size", "bar", i => build.objects.size[i]]],
  },
  "Duplicates": {
    rows: () => searched(build.duplicates),
    omitted: () => build.totals.duplicates - build.duplicates.length,
    note: "Sizes are uncompressed, so a compressed download shrinks by less.",
    columns: [
      ["Name", "", row => withPicture(build.thumbnails[row.thumbnail - 1], row.name)], ["Type", "", row => row.type], ["In", "dim", row => row.containers],
      ["Copies", "number", row => number(row.copies)], ["Each", "number", row => bytes(row.size)], ["Wasted", "bar", row => row.wasted]],
  },
  "Dangling references": {
    rows: () => searched(build.dangling),
    omitted: () => build.totals.dangling - build.dangling.length,
    columns: [
      ["Name", "", row => row.name], ["Type", "", row => row.type], ["Bundle", "dim", row => row.container],
      ["Field", "", row => row.field], ["Points at", "dim", row => row.target], ["Reason", "", row => row.reason]],
  },
  "Files on disk": {
    rows: () => searched(filesBySize),
    columns: [["Path", "", row => row.path], ["Kind", "dim", row => row.kind], ["As stored", "bar", row => row.size]],
  },
  "Problems": {
    rows: () => searched(build.problems),
    omitted: () => build.totals.problems - build.problems.length,
    columns: [["File", "", row => row.container], ["Problem", "dim", row => row.message]],
  },
};

// addTables adds those of the build's own tables that have rows.
function addTables() {
  for (const {title, note, columns, rows, count} of build.tables.filter(table => table.count > 0)) {
    const cell = (style, n) => ({bar: row => Number(row[n]), number: row => number(Number(row[n])), size: row => row[n] && bytes(Number(row[n]))})[style] ?? (row => row[n]);
    TABLES[title] = {
      note, rows: () => searched(rows), omitted: () => count - rows.length,
      columns: columns.map(({heading, style}, n) => [heading, style, cell(style, n)]),
    };
  }
}

function makeCell([heading, className, value], row, firstRow) {
  const isBar = className === "bar", cell = element("td", className, isBar ? bytes(value(row)) : value(row));
  if (isBar) cell.style.setProperty("--share", `${100 * value(row) / (value(firstRow) || 1)}%`);
  cell.dataset.heading = word(heading); // a narrow page shows it in the cell
  return cell;
}

function drawTable() {
  const rowsOf = Object.fromEntries(Object.entries(TABLES).map(([name, table]) => [name, table.rows()]));
  const names = Object.keys(TABLES).filter(name => name !== "Problems" || build.problems.length > 0);
  const select = tab => { Object.assign(state, {tab, rows: PAGE_ROWS}); drawTable(); };
  byID("tabs").replaceChildren(...names.map(name => choice(name, state.tab, () => select(name), element("span", "", number(rowsOf[name].length)))));

  const {omitted, note} = TABLES[state.tab], rows = rowsOf[state.tab], shown = Array.from(rows.slice(0, state.rows));
  const columns = TABLES[state.tab].columns.filter(([heading]) => heading !== "ID" || !build.packages);
  byID("note").textContent = note ?? "";
  const body = element("tbody");
  for (const row of shown) body.append(element("tr", "", ...columns.map(column => makeCell(column, row, rows[0]))));
  byID("table").replaceChildren(element("thead", "", element("tr", "", ...columns.map(([heading, className]) => element("th", className, word(heading))))), body);
  const cut = omitted?.() > 0 ? ` The page leaves out ${number(omitted())} more; ${build.command} index has them all.` : "";
  byID("shown").textContent = (rows.length > 0 ? `Showing ${number(shown.length)} of ${number(rows.length)}.` : "None.") + cut;
  byID("more").hidden = shown.length === rows.length;
}

function regroup(grouping) {
  state.grouping = grouping;
  state.terms = searchTerms(byID("search").value);
  state.found.clear();
  byID("grouping").replaceChildren(...Object.keys(groupings).map(name => choice(name, grouping, () => regroup(name))));
  zoom([makeNode(build, state.terms.length > 0 ? "Matches" : word("Whole build"), matchingObjects(build, state.terms), groupings[grouping])]);
}

function debounced(action) {
  let timer;
  return () => { clearTimeout(timer); timer = setTimeout(action, 120); };
}

function listen() {
  byID("search").oninput = debounced(() => regroup(state.grouping));
  byID("more").onclick = () => { state.rows *= 4; drawTable(); };
  Object.assign(byID("map"), {onclick: zoomInto, onmousemove: showTip, onmouseleave: () => { byID("tip").hidden = true; }});
  new ResizeObserver(drawMap).observe(byID("map"));
  addEventListener("keydown", event => {
    if (event.key === "Escape" && event.target !== byID("search") && state.trail.length > 1) zoom(state.trail.slice(0, -1));
  });
}

async function start() {
  build = await loadBuild(byID("data"));
  filesBySize = build.containers.filter(container => container.kind !== "entry").sort((a, b) => b.size - a.size);
  groupings = build.packages ? PACKAGE_GROUPINGS : BUNDLE_GROUPINGS;
  byID("search").placeholder = word("Search names, types and bundles");
  addTables();
  document.title = `${build.title} \u2013 build report`;
  byID("title").textContent = build.title;
  document.querySelector("main").hidden = false;
  ruler.font = `600 12px ${getComputedStyle(document.body).fontFamily}`;

  const root = makeNode(build, "", matchingObjects(build, []), ["type"]);
  const largest = groupsOf(build, root).slice(0, PALETTE.length);
  colors = new Map(largest.map((group, n) => [group.type, PALETTE[n]]));
  byID("legend").append(...largest.filter(group => group.size >= root.size / 1000).map(group => element("li", "", swatch(group.type), `${group.label} ${bytes(group.size)}`)));
  drawTotals(root);
  regroup(Object.keys(groupings)[0]);
  listen();
}

const started = start().catch(error => { byID("title").textContent = `This report could not be shown: ${error.message}`; });
