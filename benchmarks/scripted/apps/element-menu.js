import Element from "element-plus";
import "element-plus/dist/index.css";
import { createApp } from "vue";
import { createRouter, createWebHistory } from "vue-router";
import { get } from "./common.js";

const Tabs = {
  data: () => ({ tab: "1", items: [] }),
  watch: { tab: { immediate: true, async handler() { this.items = (await get(`/api/list?p=${this.tab}`)).items; } } },
  template: `<el-tabs v-model="tab"><el-tab-pane v-for="(name, n) in ['要闻', '通知', '政策']" :label="name" :name="String(n + 1)" /></el-tabs>
    <el-card v-for="a in items"><el-link :href="'/art/' + a.id + '.html'">{{ a.title }}</el-link></el-card>`,
};
const routes = [{ path: "/", component: { template: "<p>欢迎</p>" } }, { path: "/news", component: Tabs }, { path: "/about", component: { template: "<p>关于</p>" } }];
createApp({
  template: `<el-menu router mode="horizontal"><el-menu-item index="/">首页</el-menu-item><el-menu-item index="/about">概况</el-menu-item>
    <el-menu-item index="/news">新闻</el-menu-item></el-menu><router-view />`,
}).use(Element).use(createRouter({ history: createWebHistory(), routes })).mount("#app");
