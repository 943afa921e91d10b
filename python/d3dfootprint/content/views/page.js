// Sortable tables. Only one page of rows is in the document, so that 100,000 rows stay quick.
const PAGE_ROWS = 25;
const collator = new Intl.Collator(undefined, { numeric: true });

function bytesText(count) {
  const power = Math.min(Math.floor(Math.log2(Math.max(count, 1)) / 10), 6);
  return power ? `${(count / 1024 ** power).toFixed(1)} ${"KMGTPE"[power - 1]}iB` : `${count} B`;
}

function showTable({ heading, titles, isBytes, classes, rows }) {
  const section = document.getElementById("table").content.firstElementChild.cloneNode(true);
  const find = (selector) => section.querySelector(selector);
  const isNumber = rows[0].map((cell) => typeof cell === "number");
  let shown = rows;

  function draw(first) {
    const body = find("tbody");
    body.replaceChildren();
    for (const row of shown.slice(first, first + PAGE_ROWS)) {
      const line = body.insertRow();
      row.forEach((value, column) => {
        const cell = line.insertCell();
        cell.textContent = isBytes[column] ? bytesText(value) : value.toLocaleString();
        cell.className = isNumber[column] ? "number" : classes[column];
      });
    }
    const last = Math.min(first + PAGE_ROWS, shown.length);
    find("span").textContent = `${Math.min(first + 1, last)} to ${last} of ${shown.length}`;
    Object.assign(find(".previous"), { disabled: !first, onclick: () => draw(first - PAGE_ROWS) });
    Object.assign(find(".next"), { disabled: last === shown.length, onclick: () => draw(last) });
  }

  function filter() {
    const wanted = find("input").value.toLowerCase();
    const matches = (cell) => typeof cell === "string" && cell.toLowerCase().includes(wanted);
    shown = rows.filter((row) => row.some(matches));
    draw(0);
  }

  function sortBy(column, header) {
    const ascends = header.ariaSort ? header.ariaSort === "descending" : !isNumber[column];
    const compare = isNumber[column] ? (a, b) => a - b : collator.compare;
    rows.sort((a, b) => (ascends ? 1 : -1) * compare(a[column], b[column]));
    section.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
    header.ariaSort = ascends ? "ascending" : "descending";
    filter();
  }

  titles.forEach((title, column) => {
    const header = find("thead tr").appendChild(document.createElement("th"));
    header.classList.toggle("number", isNumber[column]);
    header.appendChild(document.createElement("button")).textContent = title;
    header.onclick = () => sortBy(column, header);
  });
  find("h2").textContent = heading;
  find("nav").hidden = rows.length <= PAGE_ROWS;
  find("input").oninput = filter;
  draw(0);
  document.getElementById("tables").append(section);
}

const tables = JSON.parse(document.getElementById("data").textContent);
tables.forEach(showTable);
