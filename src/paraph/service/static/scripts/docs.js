// The API page. Whoever is signed in tries calls under their own name.

import { storedToken } from "./api.js";

const page = SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#api",
  tryItOutEnabled: true,
  validatorUrl: null, // its default is another site
  onComplete: () => storedToken() && page.preauthorizeApiKey("token", storedToken()),
});
