import { get } from "./common.js";

export default {
  data: () => ({ story: {} }),
  async mounted() {
    this.story = await get(`/api/story/${this.$route.params.id || this.$route.query.id}`);
    document.title = this.story.title;
  },
  template: `<div v-html="story.html"></div><img :src="'/photo/' + ($route.params.id || $route.query.id) + '.gif'">`,
};
