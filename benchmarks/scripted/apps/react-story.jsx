import React, { useEffect, useState } from "react";
import { useParams } from "react-router-dom";
import { get, like } from "./common.js";

export default function Story() {
  const [{ id }, [story, setStory]] = [useParams(), useState(null)];
  useEffect(() => void get(`/api/story/${id}`).then(setStory), [id]);
  if (!story) return <p>Loading...</p>;
  document.title = story.title;
  return <><div dangerouslySetInnerHTML={{ __html: story.html }} /><img src={`/photo/${id}.gif`} /><button onClick={like}>Like</button></>;
}
