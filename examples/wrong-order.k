import shop.sales.v1

order = v1.Order {
    customer = "ACME"
    lines = [{article = "AB-12", quantity = 0}]
}
