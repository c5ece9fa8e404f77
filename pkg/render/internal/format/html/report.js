// Filters, sorts and unfolds the two tables. The view lives in the address alone,
// so that a link, a reload and the Back button all lead to the same page:
//
//   q, status, finding   the filter
//   grid, clients        the column that sorts this table, after a - if reversed
//   open                 a server whose details show; it can repeat
//   why, in              the server and the column whose cell is explained
"use strict";
(() => {
  /**
   * @typedef {object} Server
   * @property {string} key Its name, with a number if an earlier server has that name too.
   * @property {string} name
   * @property {HTMLTableSectionElement} checks Its rows in the table of checks.
   * @property {HTMLTableSectionElement} [clients] Its row in the table of clients.
   * @property {string[]} findings The keys of its findings.
   * @property {string} [text] What the filter searches.
   */

  /** Laying out a thousand rows takes seconds, so a table grows by this many as it is scrolled. */
  const pageSize = 100;
  const ranks = ["fail", "warn", "skipped", "unsupported", "pass"];

  /**
   * @template {Element} E
   * @param {new () => E} type
   * @param {string} selector
   * @param {ParentNode} within
   */
  const all = (type, selector, within = document) => /** @type {E[]} */ ([...within.querySelectorAll(selector)].filter((e) => e instanceof type));
  const textOf = (/** @type {Node | null | undefined} */ node) => node?.textContent?.trim() ?? "";
  const listIn = (/** @type {string | undefined} */ attribute) => attribute?.split(" ").filter(Boolean) ?? [];
  const headingsOf = (/** @type {HTMLTableElement} */ table) => [...table.rows[0].cells];

  const [checks] = all(HTMLTableElement, "#grid");
  if (!checks) return;
  const [clients] = all(HTMLTableElement, "#clients");
  const tables = clients ? [clients, checks] : [checks];
  const [tools] = all(HTMLElement, ".tools");
  const [filter] = all(HTMLInputElement, "#filter");
  const [status] = all(HTMLSelectElement, "#status");
  const [count] = all(HTMLOutputElement, "#count");
  const [clear] = all(HTMLButtonElement, "#clear");
  const reasons = all(HTMLElement, ".reasons li");
  const titles = new Map(all(HTMLElement, ".issue").map((issue) => [issue.dataset.key, textOf(issue.querySelector("summary b"))]));
  const servers = readServers();
  const limits = new Map(tables.map((table) => [table, pageSize]));
  let view = new URLSearchParams();
  let typing = false;

  function readServers() {
    /** @type {Map<string, number>} */
    const seen = new Map();
    /** @type {Server[]} */
    const list = [...checks.tBodies].map((body) => {
      const name = textOf(body.querySelector("th button"));
      const nth = (seen.get(name) ?? 0) + 1;
      seen.set(name, nth);
      return { key: nth > 1 ? `${name} (${nth})` : name, name, checks: body, findings: listIn(body.dataset.findings) };
    });
    for (const body of clients?.tBodies ?? []) list[Number(body.dataset.row)].clients = body;
    return list;
  }

  const bodyIn = (/** @type {HTMLTableElement} */ table, /** @type {Server} */ server) => (table === checks ? server.checks : server.clients);

  /** @param {Server} server @returns {HTMLTableCellElement[]} the headings of the clients in which it is blocked or degraded */
  function troubles(server) {
    return all(HTMLTableCellElement, ".cell.fail, .cell.warn", server.clients ?? new DocumentFragment()).map((cell) => clients.rows[0].cells[cell.cellIndex]);
  }

  /** @param {Server} server */
  function searchText(server) {
    const own = all(HTMLElement, "th > *, .about, .message, .finding code", server.checks);
    server.text ??= [...[...own, ...troubles(server)].map(textOf), ...server.findings.map((key) => titles.get(key))].join("\n").toLowerCase();
    return server.text;
  }

  /**
   * The whole name of a client or title of a finding means just that. Anything else is words to look for.
   * @param {string} query
   * @returns {{matches: (server: Server) => boolean, client?: HTMLTableCellElement}}
   */
  function parseQuery(query) {
    const is = (/** @type {string | undefined} */ text) => query !== "" && text?.toLowerCase() === query;
    const client = clients && headingsOf(clients).find((heading) => heading.dataset.name && (is(heading.dataset.name) || is(textOf(heading))));
    if (client) return { client, matches: (server) => troubles(server).includes(client) || is(server.name) };
    if ([...titles.values()].some(is)) return { matches: (server) => server.findings.some((key) => is(titles.get(key))) };
    const words = listIn(query);
    return { matches: (server) => words.every((word) => searchText(server).includes(word)) };
  }

  function render() {
    const [query, wanted, finding] = ["q", "status", "finding"].map((name) => view.get(name) ?? "");
    const { matches, client } = parseQuery(query.trim().toLowerCase());
    const shown = servers.filter((s) => (!wanted || s.checks.dataset.status === wanted) && (!finding || s.findings.includes(finding)) && matches(s));
    if (filter.value !== query) filter.value = query;
    status.value = wanted;
    count.value = `${shown.length} of ${servers.length} shown`;
    if (client) count.value += `: blocked or degraded in ${textOf(client)}`;
    if (finding) count.value += `: “${titles.get(finding) ?? finding}”`;
    clear.hidden = !(query || wanted || finding);
    tools.hidden &&= clear.hidden;
    const open = new Set(view.getAll("open"));
    for (const server of servers) {
      server.checks.rows[1].hidden = !open.has(server.key) && servers.length > 1;
      server.checks.querySelector("button")?.setAttribute("aria-expanded", String(!server.checks.rows[1].hidden));
    }
    for (const table of tables) renderRows(table, sorted(table, shown), open);
    renderReasons(new Set(shown), client);
    renderExplanation();
  }

  /** The first click on a heading puts the worst, or the slowest, on top. @param {HTMLTableCellElement} cell */
  function sortKey(cell) {
    if (cell.classList.contains("number")) return -Number(cell.dataset.value);
    const rank = ranks.findIndex((name) => cell.classList.contains(name));
    return rank < 0 ? ranks.length : rank;
  }

  /** @param {HTMLTableElement} table @param {Server[]} shown */
  function sorted(table, shown) {
    const order = view.get(table.id) ?? "";
    const direction = order.startsWith("-") ? -1 : 1;
    const rows = shown.flatMap((server) => {
      const body = bodyIn(table, server);
      return body ? [{ server, body }] : [];
    });
    for (const heading of headingsOf(table)) heading.removeAttribute("aria-sort");
    const heading = headingsOf(table).find((cell) => order && textOf(cell) === order.replace(/^-/, ""));
    if (!heading) return rows;
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const column = heading.cellIndex;
    const byName = new Intl.Collator("en", { numeric: true }).compare;
    const keyed = rows.map((row) => ({ ...row, key: sortKey(row.body.rows[0].cells[column]) }));
    return keyed.sort((a, b) => direction * (column === 0 ? byName(a.server.name, b.server.name) : a.key - b.key));
  }

  /** @param {HTMLTableElement} table @param {{server: Server, body: HTMLElement}[]} rows @param {Set<string>} open */
  function renderRows(table, rows, open) {
    const limit = limits.get(table) ?? pageSize;
    const shown = new Set(rows.map((row) => row.body));
    for (const body of table.tBodies) body.hidden = !shown.has(body);
    /** @type {Element | null} */
    let previous = table.tHead;
    rows.forEach(({ server, body }, i) => {
      body.classList.toggle("later", i >= limit && !open.has(server.key) && view.get("why") !== server.key);
      // A row that is moved loses the focus, so one in its place stays there.
      let next = previous?.nextElementSibling;
      while (next instanceof HTMLElement && next.hidden) next = next.nextElementSibling;
      if (next !== body) previous?.after(body);
      previous = body;
    });
    for (const more of all(HTMLElement, `.show-more[data-table=${table.id}]`)) more.hidden = rows.length <= limit;
  }

  /** @param {Set<Server>} shown @param {HTMLTableCellElement} [client] */
  function renderReasons(shown, client) {
    for (const reason of reasons) {
      const named = listIn(reason.dataset.rows).map((row) => servers[Number(row)]).filter((server) => shown.has(server));
      reason.hidden = named.length === 0 || (client !== undefined && !isAbout(reason, client));
      const others = named.length > 1 ? ` and ${named.length - 1} other${named.length > 2 ? "s" : ""}` : "";
      if (!reason.hidden) reason.querySelector(".where")?.replaceChildren(`${named[0].name}${others} in `);
    }
  }

  const isAbout = (/** @type {HTMLElement} */ reason, /** @type {HTMLElement} */ client) => listIn(reason.dataset.clients).includes(client.dataset.name ?? "");

  /** renderExplanation puts what is known of one cell in a row below it. */
  function renderExplanation() {
    document.querySelector(".why")?.remove();
    document.querySelector(".cell [aria-expanded]")?.removeAttribute("aria-expanded");
    const server = servers.find(({ key }) => key === view.get("why"));
    for (const table of tables) {
      const heading = headingsOf(table).find((cell) => textOf(cell) === view.get("in"));
      const body = server && bodyIn(table, server);
      if (!heading || !body) continue;
      const cell = body.rows[0].cells[heading.cellIndex];
      const own = reasons.filter((reason) => isAbout(reason, heading) && listIn(reason.dataset.rows).includes(body.dataset.row ?? ""));
      const row = Object.assign(body.insertRow(), { className: "why" });
      const box = Object.assign(row.insertCell(), { colSpan: body.rows[0].cells.length }).appendChild(document.createElement("div"));
      for (const line of [`${server.name} · ${cell.title}`, ...own.map((reason) => textOf(reason.querySelector(".explanation")))]) {
        box.appendChild(document.createElement("p")).textContent = line;
      }
      box.role = "status";
      cell.querySelector("button")?.setAttribute("aria-expanded", "true");
    }
  }

  /** @param {Record<string, string | string[]>} changes An empty value removes its name. @param {boolean} typed */
  function change(changes, typed = false) {
    for (const [name, values] of Object.entries(changes)) {
      view.delete(name);
      for (const value of [values].flat().filter(Boolean)) view.append(name, value);
    }
    render();
    // Back undoes a whole word, and not one letter.
    history[typed && typing ? "replaceState" : "pushState"](null, "", `#${view}`);
    typing = typed;
  }

  function followAddress() {
    view = new URLSearchParams(location.hash.slice(1));
    typing = false;
    render();
    const opened = servers.findLast(({ key }) => view.getAll("open").includes(key));
    const target = document.querySelector(".cell [aria-expanded]") ?? opened?.checks.querySelector("button");
    target?.scrollIntoView({ inline: "center" });
    (target?.closest("section") ?? (view.size > 0 ? tools.parentElement : null))?.scrollIntoView();
  }

  /** @param {HTMLTableElement} table @param {HTMLTableCellElement} cell */
  function select(table, cell) {
    const column = textOf(headingsOf(table)[cell.cellIndex]);
    if (table.rows[0].contains(cell)) return change({ [table.id]: view.get(table.id) === column ? `-${column}` : column });
    const server = servers.find((s) => bodyIn(table, s)?.rows[0].contains(cell));
    if (!server) return;
    if (cell.matches(table === clients ? ".cell[title]" : ".cell.skipped, .cell.unsupported")) {
      const again = view.get("why") === server.key && view.get("in") === column;
      return change({ why: again ? "" : server.key, in: again ? "" : column });
    }
    const others = view.getAll("open").filter((key) => key !== server.key);
    change({ open: table === checks && view.has("open", server.key) ? others : [...others, server.key] });
    if (table === clients) server.checks.querySelector("button")?.focus();
  }

  for (const table of tables) {
    table.addEventListener("click", ({ target }) => {
      const cell = target instanceof Element && target.closest("th, td");
      if (cell instanceof HTMLTableCellElement) select(table, cell);
    });
    for (const more of all(HTMLElement, `.show-more[data-table=${table.id}]`)) {
      const grow = () => {
        limits.set(table, (limits.get(table) ?? 0) + pageSize);
        render();
      };
      more.addEventListener("click", grow);
      new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && grow()).observe(more);
    }
  }
  filter.addEventListener("input", () => change({ q: filter.value }, true));
  status.addEventListener("change", () => change({ status: status.value }));
  clear.addEventListener("click", () => change({ q: "", status: "", finding: "" }));
  addEventListener("popstate", followAddress);
  followAddress();
})();
