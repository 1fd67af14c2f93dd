import { ConfigProvider, Table } from "antd";
import chinese from "antd/es/locale/zh_CN";
import React, { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { post } from "./common.js";

function Notices() {
  const [[page, setPage], [data, setData]] = [useState(1), useState({ items: [], pages: 0 })];
  useEffect(() => void post("/api/list", { p: page, size: 10 }).then(setData), [page]);
  return <Table rowKey="id" dataSource={data.items} columns={[{ title: "编号", dataIndex: "id", sorter: true }, { title: "标题", dataIndex: "title" }]}
    pagination={{ current: page, total: data.pages * 10, onChange: setPage, showQuickJumper: true, showSizeChanger: true }}
    onRow={(a) => ({ onClick: () => window.open(`/art/${a.id}.html`) })} />;
}
createRoot(document.getElementById("app")).render(<ConfigProvider locale={chinese}><Notices /></ConfigProvider>);
