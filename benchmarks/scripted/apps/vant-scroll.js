import { Cell, List } from "vant";
import "vant/lib/index.css";
import { createApp } from "vue";
import { createRouter, createWebHistory } from "vue-router";
import { get } from "./common.js";

const Feed = {
  data: () => ({ page: 0, items: [], loading: false, finished: false }),
  methods: {
    async load() {
      const data = await get(`/api/list?p=${++this.page}`);
      this.items.push(...data.items);
      [this.loading, this.finished] = [false, this.page >= data.pages];
    },
  },
  template: `<van-list v-model:loading="loading" :finished="finished" finished-text="没有更多了" @load="load">
    <van-cell v-for="a in items" style="height: 150px" :title="a.title" is-link :to="'/story/' + a.id" /></van-list>`,
};
const routes = [{ path: "/", component: Feed }, { path: "/story/:id", component: () => import("./vue-story.js") }];
createApp({ template: "<router-view />" }).use(Cell).use(List).use(createRouter({ history: createWebHistory(), routes })).mount("#app");
