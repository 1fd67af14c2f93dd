// The daemon explains itself in English. These are its everyday sentences in Chinese; the rest are shown as they come.

import { FINDING_SENTENCES } from "./chinese.js";
import { QUAKE_SENTENCES } from "./chinese-quake.js";
import { dateTime, moment } from "./format.js";
import { language } from "./language.js";

const CHINESE = [
  ...FINDING_SENTENCES,
  ...QUAKE_SENTENCES,
  ["waiting for a revisit, a retry or the next round", "等待重访、重试或下一轮采集"],
  [/^waiting for (\S+): /, "等待 $1："],
  [/politeness$/, "礼貌间隔"],
  [/^a retry$/, "等待重试"],
  [/^a revisit$/, "等待重访"],
  ["on request", "应用户要求"],
  ["no URLs are left", "所有网址已处理完毕"],
  [/^reached the limit of (\S+) pages/, "已达到 $1 页的上限"],
  [/^reached the limit of (\S+) bytes/, "已达到 $1 字节的上限"],
  [/^reached the limit of (\S+) s/, "已达到 $1 秒的时限"],
  ["no seed could be fetched", "所有种子均抓取失败"],
  ["none of the sources could be read", "所有信息源均无法读取"],
  ["its process ended without warning; start it again to resume", "进程意外结束；再次启动即可继续"],
  [/^the disk is full; the job goes on when (\S+) MB are free/, "磁盘已满；腾出 $1 MB 后任务继续"],
  ["its quota is used up", "配额已用完"],
  [/slowed down by a (\d+) reply/, "收到 $1 响应，已放慢"],
  [/it keeps answering (\d+)/, "持续返回 $1"],
  ["given up: ", "已放弃："],
  ["could not connect", "无法连接"],
  ["timed out", "超时"],
  ["the host name did not resolve", "域名无法解析"],
  ["forbidden by robots.txt", "robots.txt 禁止抓取"],
  [/fetched at (\S+) with status (\d+)/, "于 $1 抓取，状态码 $2"],
  [", redirecting to ", "，重定向至 "],
  [/^queued with priority ([^\s,;]+)/, "排队中，优先级 $1"],
  [/^due at ([^\s,;]+)/, "将于 $1 抓取"],
  [/, after (\d+) failed tries/, "，此前失败 $1 次"],
  ["; its host waits: ", "；主机等待中："],
  ["; last ", "；上次"],
  [
    /^never seen; a link to it would be accepted by the scope rule (.+)/,
    "从未发现；若有链接指向它，范围规则 $1 会接受",
  ],
  [/^never seen; a link to it would be refused by the scope rule (.+)/, "从未发现；若有链接指向它，范围规则 $1 会拒绝"],
  [/^refused by the scope rule (.+)/, "被范围规则 $1 拒绝"],
  ["in scope, but dropped by the strategy", "在范围内，但被策略舍弃"],
  ["refused as a trap", "疑似爬虫陷阱，已拒绝"],
  [/^refused: /, "已拒绝："],
  [/^failed: /, "失败："],
  ["this key is required", "此项必填"],
  [/^unknown key/, "未知的配置项"],
  [/; did you mean (.+)\?$/, "；是否应为 $1？"],
  [/^Archive sites breadth-first.*/, "按广度优先存档网站，连同页面内嵌的全部资源。"],
  [/^Follow the links that match your keywords first.*/, "优先抓取与关键词相符的链接。"],
  [/^Start from keywords, and learn.*/, "从关键词出发，边抓取边学习哪些链接值得跟进。"],
  [/^Collect reports of odd animal.*/, "收集与地震有关的动物、井水、天象等异常报道。"],
  [/^Find news of roads.*/, "发现道路、铁路、变电站和地名的新建、拆除与更名。"],
  [/^Follow the coverage of one earthquake.*/, "追踪一次地震的报道，持续更新灾情简报。"],
];

export function sentence(text) {
  const told = (text ?? "").replace("; the same command resumes it", ""); // advice for the command line
  const worded =
    language === "zh"
      ? CHINESE.reduce((result, pair) => result.replace(...pair), told)
      : told.replace(/^[a-z]+( |$)/, (word) => word[0].toUpperCase() + word.slice(1));
  return worded.replace(/(?<= )\d{4}-[01]\d-[0-3]\dT[\d:.]+Z/g, (iso) => (moment(iso) ? dateTime(moment(iso)) : iso));
}
