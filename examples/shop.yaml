swagger: "2.0"
info: {title: Shop, version: 1.0.0}
paths: {}
definitions:
  Order:
    description: An order that a customer has placed.
    x-kcl-type: {type: Order, import: {package: shop.sales.v1.order, alias: order}}
    type: object
    required: [customer, lines]
    properties:
      customer: {type: string, minLength: 1, description: Who pays.}
      shipping: {type: string, enum: [standard, express], default: standard, description: How it travels.}
      lines: {type: array, minItems: 1, items: {$ref: "#/definitions/Line"}, description: What was ordered.}
  Line:
    description: Some units of one article.
    x-kcl-type: {type: Line, import: {package: shop.sales.v1.order, alias: order}}
    type: object
    required: [article]
    properties:
      article: {type: string, pattern: '^[A-Z]{2}-\d+$', description: "The article's number, such as AB-12."}
      quantity: {type: integer, minimum: 1, default: 1, description: How many.}
      price: {$ref: "#/definitions/Money"}
  Money:
    description: An amount in one currency.
    x-kcl-type: {type: Money, import: {package: shop.common.money, alias: money}}
    type: object
    required: [cents]
    properties:
      cents: {type: integer, minimum: 0}
      currency: {type: string, default: EUR, minLength: 3, maxLength: 3}
