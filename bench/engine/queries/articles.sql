-- count half of 31 million
SELECT count(*) FROM sale WHERE quantity <= 50;

-- join, count and order
SELECT product.id, count(*) AS sales
FROM product JOIN sale ON sale.product_id = product.id
GROUP BY product.id ORDER BY product.id;

-- range join of 4 periods
SELECT count(*), max(purchase.id), max(purchase.remark)
FROM period JOIN purchase ON purchase.day >= period.first_day AND purchase.day < period.next_day;

-- row numbers in 25 partitions
SELECT sensor, label
FROM (SELECT sensor, label, row_number() OVER (PARTITION BY sensor) AS place FROM reading) AS numbered
WHERE place > 100000;
