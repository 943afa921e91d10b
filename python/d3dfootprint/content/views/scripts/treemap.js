// Draws the map's boxes, and a note of what there is no room for.

const LEAST_LISTED_PARTS = 2;

// Draws the part that is `found`. `onOpen` is called with the place of a box that is clicked.
function drawMap(found, onOpen) {
  const map = byId("treemap");
  map.hidden = found.bytes === 0;
  map.classList.toggle("short", found.members.length === 1);
  map.replaceChildren();
  byId("map-note").textContent = "";
  if (map.hidden) {
    return;
  }
  const whole = { left: 0, top: 0, width: map.clientWidth, height: map.clientHeight };
  const boxes = largestBoxes(found, whole);
  for (const box of boxes) {
    drawBox(box, onOpen);
  }
  byId("map-note").textContent = mapNote(found, boxes);
}

function mapNote(found, boxes) {
  const drawn = boxes.map((box) => box.part);
  const drawnCount = drawn.reduce((count, part) => count + part.members.length, 0);
  const restCount = found.members.length - drawnCount;
  if (restCount === 0) {
    return "";
  }
  const restBytes = found.bytes - sumOf(drawn);
  const share = ONE_DECIMAL.format((100 * restBytes) / found.bytes);
  const rest = `${counted(restCount, "resource")}, ${bytesText(restBytes)} (${share}%)`;
  return `Left off the map for lack of room, but in the tables: ${rest}.`;
}

function drawBox(box, onOpen) {
  const button = newElement("button", "box");
  for (const [side, pixels] of Object.entries(box.rectangle)) {
    button.style[side] = `${pixels}px`;
  }
  button.title = [placeName(box.place, ""), ...detailsOf(box)].join("\n");
  button.ariaLabel = button.title;
  button.onclick = () => onOpen(box.place);
  byId("treemap").append(button);

  if (box.place.kind === "file") {
    button.style.background = colourOf(box.part.members[0].format);
    writeLabel(button, box);
    return;
  }
  const header = wrapped([...wordsOf(box.name), ` ${bytesText(box.part.bytes)}`], box);
  const inner = innerBoxes(box, header.length);
  if (inner.length === 0) {
    button.classList.add("closed");
    button.style.setProperty("--format-stripe", formatStripe(box.part));
    writeLabel(button, box);
    listLargestParts(button, box);
    return;
  }
  button.classList.add("open");
  button.append(...header.map((line) => newElement("span", "label", line)));
  for (const innerBox of inner) {
    drawBox(innerBox, onOpen);
  }
}

// Writes a box's name, and as many of its details as fit.
function writeLabel(button, box) {
  const room = roomIn(box);
  for (const line of wrapped(wordsOf(box.name), box)) {
    button.append(newElement("span", "label", line));
  }
  for (const detail of detailsOf(box)) {
    if (button.childElementCount >= room.lineCount || textPixels(detail) > room.widthPixels) {
      break;
    }
    button.append(newElement("span", "detail", detail));
  }
}

// Fills the spare lines of a closed box with the largest things in it.
function listLargestParts(button, box) {
  const room = roomIn(box);
  const spareLineCount = room.lineCount - button.childElementCount - 1; // one is for the stripe
  if (spareLineCount < LEAST_LISTED_PARTS) {
    return;
  }
  const parts = splitAt(box.part, FOLDER_END).slice(0, spareLineCount);
  for (const part of parts) {
    const name = placeName(placeOf(part), folderOf(box.place.path));
    const line = `${bytesText(part.bytes)}  ${name}`;
    if (textPixels(line) > room.widthPixels) {
      return;
    }
    button.append(newElement("span", "listed", line));
  }
}

function detailsOf({ part }) {
  if (part.members.length > 1) {
    return [bytesText(part.bytes), counted(part.members.length, "resource")];
  }
  const [resource] = part.members;
  return [bytesText(part.bytes), resource.size, resource.format];
}

// Returns a CSS gradient that shows each format's share of a part.
function formatStripe(part) {
  const bands = [];
  let endPercent = 0;
  for (const { key, bytes } of groupByFormat(part.members)) {
    endPercent += (100 * bytes) / part.bytes;
    bands.push(`${colourOf(key)} 0 ${endPercent}%`);
  }
  return `linear-gradient(to right, ${bands.join(", ")})`;
}
