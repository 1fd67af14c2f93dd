export const get = async (url) => (await fetch(url)).json();
export const post = async (url, data) =>
  (await fetch(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(data) })).json();
export const like = () => fetch("/harm/like", { method: "POST" });
