// The tables that this browser has sat at. The server lists none, since a table's link is its key.

const KEY = "ruleboard.tables";

export function recentTables() {
  try {
    return [...JSON.parse(localStorage.getItem(KEY) ?? "[]")];
  } catch {
    return [];
  }
}

function keep(tables) {
  try {
    localStorage.setItem(KEY, JSON.stringify(tables));
  } catch {
    // A browser that stores nothing still has each table's address.
  }
}

const others = (token) => recentTables().filter((table) => table.token !== token);

export function remember(table) {
  const since = recentTables().find(({ token }) => token === table.token)?.since ?? Date.now();
  keep([{ ...table, since }, ...others(table.token)]);
}

export const forget = (token) => keep(others(token));
