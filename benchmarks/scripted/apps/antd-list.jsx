import { Button, List, Rate } from "antd";
import React, { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { HashRouter, Route, Routes, useNavigate } from "react-router-dom";
import { get, like } from "./common.js";
import Story from "./react-story.jsx";

function News() {
  const [[page, setPage], [data, setData], go] = [useState(1), useState({ items: [], pages: 0 }), useNavigate()];
  useEffect(() => void get(`/api/list?p=${page}`).then(setData), [page]);
  return <>
    <List dataSource={data.items} pagination={{ current: page, total: data.pages * 10, onChange: setPage }} renderItem={(a) => (
      <List.Item actions={[<Button onClick={() => fetch(`/harm/delete/${a.id}`)}>Delete</Button>]}>
        <List.Item.Meta title={<a onClick={() => go(`/story/${a.id}`)}>{a.title}</a>} description="2026-03-01" />
      </List.Item>)} />
    <Rate onChange={like} />
  </>;
}
createRoot(document.getElementById("app")).render(
  <HashRouter><Routes><Route path="/" element={<News />} /><Route path="/story/:id" element={<Story />} /></Routes></HashRouter>,
);
