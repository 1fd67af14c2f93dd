import React, { Suspense, lazy, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Link, Route, Routes } from "react-router-dom";
import { get } from "./common.js";

const Story = lazy(() => import("./react-story.jsx"));
function List() {
  const [[page, setPage], [data, setData]] = [useState(1), useState({ items: [] })];
  useEffect(() => void get(`/api/list?p=${page}`).then(setData), [page]);
  return <>
    {data.items.map((a) => <p key={a.id}><img src={`/photo/${a.id}.gif`} /><Link to={`/story/${a.id}`}>{a.title}</Link></p>)}
    <button disabled={page === 1} onClick={() => setPage(page - 1)}>Previous</button>
    <button disabled={page >= data.pages} onClick={() => setPage(page + 1)}>Next</button>
  </>;
}
createRoot(document.getElementById("app")).render(
  <BrowserRouter><Suspense><Routes><Route path="/" element={<List />} /><Route path="/story/:id" element={<Story />} /></Routes></Suspense></BrowserRouter>,
);
