"use strict";
(() => {
  const grid = document.getElementById("grid");
  if (!grid) return;
  const filter = document.getElementById("filter");
  const status = document.getElementById("status");
  const servers = [...grid.tBodies];
  const ranks = ["fail", "warn", "skipped", "unsupported", "pass"];

  const texts = new Map();
  function textOf(server) {
    if (!texts.has(server)) {
      const parts = server.querySelectorAll("th > *, .more p");
      texts.set(server, Array.from(parts, (part) => part.textContent).join(" ").toLowerCase());
    }
    return texts.get(server);
  }

  function applyFilter() {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    let shown = 0;
    for (const server of servers) {
      const hasStatus = !status.value || server.dataset.status === status.value;
      server.hidden = !(hasStatus && words.every((word) => textOf(server).includes(word)));
      if (!server.hidden) shown++;
    }
    for (const row of document.querySelectorAll("[data-row]")) row.hidden = servers[row.dataset.row].hidden;
    document.getElementById("count").value = `${shown} of ${servers.length} shown`;
  }

  // The first click on a heading puts the worst, or the slowest, on top.
  function sortKey(cell) {
    if (cell.cellIndex === 0) return cell.firstChild.textContent;
    if (cell.classList.contains("number")) return -cell.dataset.value;
    const rank = ranks.indexOf(cell.dataset.status ?? cell.classList[1]);
    return rank < 0 ? ranks.length : rank;
  }

  function sortBy(heading) {
    const reversed = heading.getAttribute("aria-sort") === "ascending";
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", reversed ? "descending" : "ascending");
    const compare = heading.cellIndex === 0 ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
    const keyed = servers.map((server) => ({ server, key: sortKey(server.rows[0].cells[heading.cellIndex]) }));
    keyed.sort((a, b) => (reversed ? compare(b.key, a.key) : compare(a.key, b.key)));
    const sorted = document.createDocumentFragment();
    for (const { server } of keyed) sorted.append(server);
    grid.append(sorted);
  }

  function toggle(server) {
    const details = server.rows[1];
    details.hidden = !details.hidden;
    server.querySelector("button").setAttribute("aria-expanded", !details.hidden);
  }

  grid.addEventListener("click", ({ target }) => {
    const heading = target.closest("thead th");
    if (heading) sortBy(heading);
    else if (target.closest("tbody > tr:first-child")) toggle(target.closest("tbody"));
  });
  if (servers.length === 1) toggle(servers[0]);
  if (!filter) return;
  for (const link of document.querySelectorAll("[data-filter]")) {
    link.addEventListener("click", () => {
      filter.value = link.dataset.filter;
      status.value = "";
      applyFilter();
    });
  }
  filter.addEventListener("input", applyFilter);
  status.addEventListener("change", applyFilter);
  applyFilter();
})();
