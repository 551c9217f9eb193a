// Without a validator, the page asks nothing of any other host.
SwaggerUIBundle({
  url: new URL('../openapi.json', document.currentScript.src).href,
  dom_id: '#reference',
  validatorUrl: null,
  deepLinking: true,
});
