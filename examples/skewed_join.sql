SELECT c.id, o.amount
FROM customer AS c JOIN orders AS o ON o.customer_id = c.id
ORDER BY c.id
OPTION (MERGE JOIN)
