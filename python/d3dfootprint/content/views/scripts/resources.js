// The report's resources, and how to total them. page_data.py describes `data`.

const data = JSON.parse(byId("data").textContent);
const FORMAT_HUES = [205, 32, 130, 355, 262, 55, 175, 315, 85, 232, 14, 288];

// Turns a list for each column into an object for each row.
function rowsOf(columns) {
  const keys = Object.keys(columns);
  return columns[keys[0]].map((_, index) => {
    const row = {};
    for (const key of keys) {
      row[key] = columns[key][index];
    }
    return row;
  });
}

function pathOf(name) {
  return name.replaceAll("\\", "/");
}

// Returns a path up to and including its last slash.
function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

function sumOf(items, key = "bytes") {
  let sum = 0;
  for (const item of items) {
    sum += item[key];
  }
  return sum;
}

// Returns a group of `members` for each key, the one with the most bytes first.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    let group = groups.get(key);
    if (group === undefined) {
      group = { key, members: [], bytes: 0 };
      groups.set(key, group);
    }
    group.members.push(item);
    group.bytes += item.bytes;
  }
  return [...groups.values()].sort((a, b) => b.bytes - a.bytes);
}

function groupByFormat(items) {
  return groupBy(items, (item) => item.format);
}

// What is left out of the totals has only a name. No search for a size or a format finds it.
function unsizedResource(name) {
  return { name, path: pathOf(name), size: "", format: "", bytes: NaN };
}

const resources = rowsOf(data.resources);
for (const resource of resources) {
  resource.path = pathOf(resource.name);
  resource.bytes = resource[data.bytesKey];
}
resources.sort((a, b) => b.bytes - a.bytes);
const formatsLargestFirst = groupByFormat(resources).map((group) => group.key);

function colourOf(format) {
  const hue = FORMAT_HUES[formatsLargestFirst.indexOf(format)];
  if (hue === undefined) {
    return "var(--line)";
  }
  return `hsl(${hue} var(--format-shade))`;
}
