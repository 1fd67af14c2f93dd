import { LitElement, html } from "lit";
import { get } from "./common.js";

customElements.define("news-item", class extends LitElement {
  static properties = { to: {} };
  render() { return html`<a href=${this.to}><slot></slot></a>`; }
});
customElements.define("news-list", class extends LitElement {
  static properties = { items: {} };
  static shadowRootOptions = { mode: "closed" };
  page = 0;
  firstUpdated() { this.more(); }
  async more() { this.items = [...(this.items || []), ...(await get(`/api/list?p=${++this.page}`)).items]; }
  render() {
    return html`${this.items?.map((a) => html`<p><news-item to="/art/${a.id}.html">${a.title}</news-item></p>`)}<button @click=${this.more}>Show more</button>`;
  }
});
document.getElementById("app").append(document.createElement("news-list"));
