// A table that sorts. Only one page of rows is in the document, so that 100,000 rows stay quick.

const PAGE_ROWS = 25;
const collator = new Intl.Collator(undefined, { numeric: true });

// A column has a `title`, the `key` of its value in a row, and its cells' `className`. It may have
// `textOf` a value and `onClick` of a row, which makes a link of any text but `plainText`.
class SortableTable {
  constructor(parent, heading, columns) {
    this.section = byId("table").content.firstElementChild.cloneNode(true);
    this.columns = columns;
    this.rows = [];
    this.compareRows = null;
    this.find("h2").textContent = heading;
    this.find(".previous").onclick = () => this.drawPage(this.firstRow - PAGE_ROWS);
    this.find(".next").onclick = () => this.drawPage(this.firstRow + PAGE_ROWS);
    for (const column of columns) {
      const header = newElement("th", column.className);
      header.append(newElement("button", "", column.title));
      header.onclick = () => this.sortBy(column, header);
      this.find("thead tr").append(header);
    }
    parent.append(this.section);
  }

  find(selector) {
    return this.section.querySelector(selector);
  }

  // Shows these rows, in the order that the reader chose. A table with no rows is hidden.
  show(rows) {
    this.rows = rows;
    if (this.compareRows !== null) {
      this.rows = [...rows].sort(this.compareRows);
    }
    this.section.hidden = rows.length === 0;
    this.find("nav").hidden = rows.length <= PAGE_ROWS;
    this.drawPage(0);
  }

  sortBy(column, header) {
    const isNumber = column.className === "number";
    let isAscending = !isNumber;
    if (header.hasAttribute("aria-sort")) {
      isAscending = header.getAttribute("aria-sort") === "descending";
    }
    this.find("[aria-sort]")?.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", isAscending ? "ascending" : "descending");

    const direction = isAscending ? 1 : -1;
    const compare = isNumber ? (a, b) => a - b : collator.compare;
    this.compareRows = (a, b) => direction * compare(a[column.key], b[column.key]);
    this.show(this.rows);
  }

  drawPage(firstRow) {
    this.firstRow = firstRow;
    const page = this.rows.slice(firstRow, firstRow + PAGE_ROWS);
    const body = this.find("tbody");
    body.replaceChildren();
    for (const row of page) {
      body.insertRow().append(...this.columns.map((column) => newCell(column, row)));
    }

    const end = firstRow + page.length;
    const range = `${countText(firstRow + 1)} to ${countText(end)}`;
    this.find("nav span").textContent = `${range} of ${countText(this.rows.length)}`;
    this.find(".previous").disabled = firstRow === 0;
    this.find(".next").disabled = end === this.rows.length;
  }
}

function newCell(column, row) {
  const textOf = column.textOf ?? String;
  const text = textOf(row[column.key]);
  const cell = newElement("td", column.className, text);
  cell.dataset.title = column.title;
  if (column.onClick !== undefined && text !== column.plainText) {
    cell.replaceChildren(newLink(text, () => column.onClick(row)));
  } else if (column.className === "name") {
    allowLineBreaks(cell);
  } else if (column.className === "message") {
    keepHyphenatedWords(cell);
  }
  return cell;
}
