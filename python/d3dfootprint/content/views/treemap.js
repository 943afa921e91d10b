// The map of resources by folder. It is built again for each search, so that whatever is found
// gets boxes large enough to label.
const LABELLED_SHARE = 0.008;
const TWO_LINE_SHARE = 0.02;
const MAP_PIXELS = 520;
const PIXELS_PER_CHARACTER = 9; // with room to spare, since few boxes are square
const MOST_EQUAL_BOXES = 100;
const FOLDER_COLOUR = "#eef2f5";
const OTHER_COLOUR = "#c9ced3";
const FORMAT_COLOURS = [
  "#8fc1e3", "#f5b971", "#9ed3a5", "#eda0a5", "#bfaee0", "#e3d77e",
  "#86d4cf", "#e8b4d8", "#c2b091", "#b4cf74", "#a3aef0", "#f09a73",
];

const byId = (id) => document.getElementById(id);
const sum = (items) => items.reduce((bytes, item) => bytes + item.bytes, 0);
const largestFirst = (a, b) => b.bytes - a.bytes;
// Plotly reads HTML tags in a label.
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

// Breaks a name into lines that fit a square box of this area, and drops the middle of a long one.
function wrapped(text, areaShare) {
  const sidePixels = Math.sqrt(areaShare * byId("treemap").clientWidth * MAP_PIXELS);
  const width = Math.max(6, Math.floor(sidePixels / PIXELS_PER_CHARACTER));
  const [letters, most] = [[...text], 2 * width];
  if (letters.length > most) letters.splice(width, letters.length - most + 1, "\u2026");
  return [letters.slice(0, width), letters.slice(width)].map((line) => escaped(line.join(""))).filter(Boolean).join("<br>");
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.has(key) ? groups.get(key).push(item) : groups.set(key, [item]);
  }
  return [...groups].map(([key, members]) => ({ key, members, bytes: sum(members) })).sort(largestFirst);
}

function listedResources() {
  const table = tables.find(({ keys }) => keys.includes("size"));
  const [name, format, bytes] = ["name", "format", "heap_bytes"].map((key) => table?.keys.indexOf(key));
  return (table?.rows ?? []).map((row) => {
    const path = row[name].replaceAll("\\", "/");
    return { path, format: row[format], bytes: row[bytes], text: `${path} ${row[format]}`.toLowerCase() };
  });
}

const resources = listedResources();
const formats = grouped(resources, (each) => each.format).map(({ key }) => key);
const colourOf = (format) => FORMAT_COLOURS[formats.indexOf(format)] ?? OTHER_COLOUR;

// Adds the boxes inside a folder. What is too small for a label shares a box for each format.
function addBoxes(boxes, parent, folder, items, leastBytes) {
  const stepOf = ({ path }) => path.slice(folder.length, path.indexOf("/", folder.length) + 1 || undefined);
  const steps = grouped(items, stepOf);
  const small = [];
  steps.forEach(({ key, members, bytes }, rank) => {
    if (bytes < leastBytes || rank >= MOST_EQUAL_BOXES) {
      members.forEach((each) => small.push(each));
    } else if (key.endsWith("/")) {
      // A folder that holds only one other is merged with it, or deep paths would fill the map.
      const path = sharedFolder(members);
      const label = `${escaped(path.slice(folder.length, -1))}: ${bytesText(bytes)}`;
      const id = boxes.push({ parent, label, text: "", bytes, colour: FOLDER_COLOUR, search: path });
      addBoxes(boxes, id, path, members, leastBytes);
    } else {
      const [{ format, path }] = members;
      boxes.push({ parent, label: wrapped(key, bytes / boxes[0].bytes), text: bytesText(bytes), bytes, colour: colourOf(format), search: path });
    }
  });
  for (const { key, members, bytes } of grouped(small, (each) => each.format)) {
    const label = wrapped(members.length > 1 ? `${members.length.toLocaleString()} smaller` : members[0].path.slice(folder.length), bytes / boxes[0].bytes);
    boxes.push({ parent, label, text: bytesText(bytes), bytes, colour: colourOf(key), search: `${folder} ${key}`.trim() });
  }
}

function sharedFolder(items) {
  let folder = items[0]?.path ?? "";
  folder = folder.slice(0, folder.lastIndexOf("/") + 1);
  for (const { path } of items) {
    while (!path.startsWith(folder)) folder = folder.slice(0, folder.slice(0, -1).lastIndexOf("/") + 1);
  }
  return folder;
}

function boxesOf(found, unlisted) {
  const bytes = sum(found) + unlisted.bytes;
  const folder = sharedFolder(found);
  const root = { parent: "", label: escaped(folder) || "All", text: "", bytes, colour: "#fff", search: "" };
  let boxes = [root];
  addBoxes(boxes, 1, folder, found, bytes * LABELLED_SHARE);
  if (boxes.length === 2) addBoxes((boxes = [root]), 1, folder, found, 0); // all are small and alike
  if (unlisted.count) {
    const label = `${unlisted.count.toLocaleString()} not listed`;
    boxes.push({ parent: 1, label, text: bytesText(unlisted.bytes), bytes: unlisted.bytes, colour: OTHER_COLOUR, search: "" });
  }
  return boxes;
}

function drawMap(search) {
  byId("map-search").value = search;
  const words = search.toLowerCase().replaceAll("\\", "/").split(" ").filter(Boolean);
  const found = resources.filter(({ text }) => words.every((word) => text.includes(word)));
  const unlisted = words.length ? { count: 0, bytes: 0 } : JSON.parse(byId("unlisted").textContent);
  const boxes = boxesOf(found, unlisted);
  const column = (key) => boxes.map((box) => box[key]);
  const map = {
    type: "treemap",
    ids: boxes.map((_, index) => `${index + 1}`),
    parents: column("parent").map(String),
    labels: column("label"),
    text: boxes.map(({ text, bytes }) => (bytes > boxes[0].bytes * TWO_LINE_SHARE ? text : "")),
    hovertext: column("text"),
    values: column("bytes"),
    customdata: column("search"),
    branchvalues: "total",
    marker: { colors: column("colour"), depthfade: false, pad: { t: 20, l: 3, r: 3, b: 3 } },
    textfont: { color: "#1d2730", size: 11 },
    pathbar: { visible: false },
    hovertemplate: "%{label} %{hovertext}<br>estimated, %{percentRoot:.1%} of what is shown<extra></extra>",
  };
  // A label that would have to shrink to fit is hidden. Hovering shows it.
  const layout = {
    height: MAP_PIXELS,
    margin: { l: 0, t: 0, r: 0, b: 0 },
    font: { family: "system-ui, sans-serif" },
    uniformtext: { minsize: 11, mode: "hide" },
  };
  Plotly.react("treemap", [map], layout, { displayModeBar: false, responsive: true });
  const count = found.length + unlisted.count;
  byId("map-total").textContent = `${count.toLocaleString()} shown, ${bytesText(boxes[0].bytes)}`;
  byId("map-legend").replaceChildren(
    ...grouped(found, (each) => each.format).map(({ key, bytes }) => {
      const button = document.createElement("button");
      button.style.background = colourOf(key);
      return Object.assign(button, { textContent: `${key} ${bytesText(bytes)}`, onclick: () => drawMap(key) });
    }),
  );
}

drawMap("");
byId("map-search").oninput = () => drawMap(byId("map-search").value);
byId("map-all").onclick = () => drawMap("");
byId("treemap").on("plotly_treemapclick", ({ points }) => {
  drawMap(points[0].customdata);
  return false; // instead of Plotly's own zoom
});
