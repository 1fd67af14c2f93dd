import Element from "element-plus";
import "element-plus/dist/index.css";
import { createApp } from "vue";
import { createRouter, createWebHashHistory } from "vue-router";
import { get } from "./common.js";
import Story from "./vue-story.js";

const News = {
  data: () => ({ page: 1, data: { items: [], pages: 0 } }),
  watch: { page: { immediate: true, async handler() { this.data = await get(`/api/list?p=${this.page}`); } } },
  template: `<el-table :data="data.items" @row-click="(a) => $router.push({ path: '/detail', query: { id: a.id } })">
      <el-table-column prop="title" label="标题" /></el-table>
    <el-pagination v-model:current-page="page" :total="data.pages * 10" layout="total, prev, pager, next, jumper" />`,
};
const routes = [{ path: "/", redirect: "/news" }, { path: "/news", component: News }, { path: "/detail", component: Story }];
createApp({ template: "<router-view />" }).use(Element).use(createRouter({ history: createWebHashHistory(), routes })).mount("#app");
