// Small helpers for the page, shared by every script.

export const $ = (selector, root = document) => root.querySelector(selector);

/** An element with these properties. Strings among its children stay text. */
export function element(tag, properties = {}, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** A copy of what the `<template>` with this id holds. */
export function clone(templateId) {
  return document.getElementById(templateId).content.firstElementChild.cloneNode(true);
}

/** Whether a key press is meant for a field, a dialog or the browser, and so is no shortcut. */
export function isTyping(event) {
  const isForBrowser = event.ctrlKey || event.metaKey || event.altKey;
  return isForBrowser || event.target.closest("input, textarea, select, dialog") !== null;
}

/** 32 random hexadecimal digits. crypto.randomUUID would do, but it exists only on secure origins. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
