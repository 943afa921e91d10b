// The page's tables. Each `add` function returns one that shows a selection, as page.js makes it.

const MOST_NAMES_PER_FAULT = 10;
const TOP_FOLDER_KEY = ".";
// What is budgeted comes first.
const BYTE_KEYS = [...new Set([data.bytesKey, ...Object.keys(data.byteTitles)])];

function bytesColumn(key, title = data.byteTitles[key]) {
  return { title, key, className: "number", textOf: bytesText };
}

function countColumn(key, title) {
  return { title, key, className: "number", textOf: countText };
}

// `onChoose` is called with the `place` or the `format` that is clicked.
function addResourcesTable(onChoose) {
  const openFile = ({ path }) => onChoose({ place: { kind: "file", path } });
  const [firstKey, ...otherKeys] = BYTE_KEYS;
  const table = new SortableTable(byId("tables"), "Resources", [
    { title: "Name", key: "name", className: "name", onClick: openFile },
    bytesColumn(firstKey),
    { title: "Size", key: "size", className: "words" },
    { title: "Format", key: "format", className: "words" },
    countColumn("mip_levels", "Mips"),
    ...otherKeys.map((key) => bytesColumn(key)),
    bytesColumn("saved_as_bc_bytes", "Saved as BC (est.)"),
  ]);
  return (selection) => table.show(selection.found.members);
}

function addTotalsTable(grouping, onChoose) {
  const allRows = rowsOf(grouping.groups);
  const textOf = (key) => (key === "" ? "(none)" : key);
  const keyColumn = { title: grouping.name, key: "key", className: "name", textOf };
  let keyOf = (resource) => resource[`by ${grouping.name}`];
  if (grouping.name === "folder") {
    keyColumn.title = "Folder";
    keyColumn.onClick = ({ key }) => onChoose({ place: { kind: "folder", path: `${key}/` } });
    keyColumn.plainText = TOP_FOLDER_KEY;
    keyOf = folderKeyFinder(new Set(grouping.groups.key));
  } else if (grouping.name === "format") {
    keyColumn.title = "Format";
    keyColumn.onClick = ({ key }) => onChoose({ format: key });
    keyOf = (resource) => resource.format;
  }

  let heading = `By ${grouping.name}`;
  if (allRows.length < grouping.count) {
    heading += `: the ${countText(allRows.length)} largest`;
  }
  const [firstKey, ...otherKeys] = BYTE_KEYS.filter((key) => key in grouping.groups);
  const table = new SortableTable(byId("tables"), heading, [
    keyColumn,
    bytesColumn(firstKey),
    countColumn("resources", "Resources"),
    ...otherKeys.map((key) => bytesColumn(key)),
  ]);
  allRows.sort((a, b) => b[firstKey] - a[firstKey]);
  return (selection) => {
    if (selection.isEverything) {
      table.show(allRows); // they include the resources that are too many to list
    } else {
      table.show(groupBy(selection.found.members, keyOf).map(totalsRow));
    }
  };
}

function totalsRow({ key, members }) {
  const row = { key, resources: members.length };
  for (const bytesKey of BYTE_KEYS) {
    row[bytesKey] = sumOf(members, bytesKey);
  }
  return row;
}

// Returns a function that finds a resource's folder among `keys`, which --depth may have cut short.
function folderKeyFinder(keys) {
  function nearestKey(path) {
    let folder = folderOf(path).slice(0, -1);
    while (folder !== "" && !keys.has(folder)) {
      folder = folderOf(folder).slice(0, -1);
    }
    return folder === "" ? TOP_FOLDER_KEY : folder;
  }

  return (resource) => {
    resource.folderKey ??= nearestKey(resource.path);
    return resource.folderKey;
  };
}

function addInvalidTable() {
  return addFaultsTable("Invalid", data.invalid, [
    { title: "Rule", key: "rule", className: "words" },
    { title: "Fix", key: "message", className: "message" },
    countColumn("count", "Resources"),
    { title: "Left out", key: "leftOut", className: "number", textOf: leftOutText },
    { title: "Names", key: "names", className: "name" },
  ]);
}

function addUnreadableTable() {
  return addFaultsTable("Unreadable", data.unreadable, [
    { title: "Names", key: "names", className: "name" },
    { title: "Why", key: "message", className: "message" },
    countColumn("count", "Count"),
  ]);
}

function leftOutText(count) {
  return count === null ? "" : countText(count);
}

function addFaultsTable(heading, faults, columns) {
  const table = new SortableTable(byId("faults"), heading, columns);
  return (selection) => {
    const rows = faults.map((fault) => faultRow(fault, selection));
    table.show(rows.filter((row) => row.count > 0));
  };
}

function faultRow(fault, selection) {
  if (selection.isEverything) {
    return { ...fault, names: firstNames(fault.names, fault.count) };
  }
  const names = fault.names.filter((name) => selection.faultyNames.has(name));
  const row = { ...fault, names: firstNames(names, names.length), count: names.length };
  row.leftOut = null; // it is known only for the whole fault
  if (fault.names.length < fault.count) {
    row.names += `\n(of the ${countText(fault.names.length)} that this page names)`;
  }
  return row;
}

// Returns the first of `count` names, one on each line.
function firstNames(names, count) {
  const lines = names.slice(0, MOST_NAMES_PER_FAULT);
  if (count > lines.length) {
    lines.push(`and ${countText(count - lines.length)} more`);
  }
  return lines.join("\n");
}
