-- Thirty reports on the Chinook sample database:
--   reweave check --db chinook.sql --file tests/engine/dialect/chinook_reports.sql

-- Sales by country.
SELECT BillingCountry AS country, count(*) AS invoices, round(sum(Total), 2) AS revenue, round(avg(Total), 3) AS average
FROM Invoice
GROUP BY country
ORDER BY revenue DESC, country;

-- The ten best customers.
SELECT c.FirstName || ' ' || c.LastName AS customer, c.Country, round(sum(i.Total), 2) AS spent
FROM Customer c JOIN Invoice i USING (CustomerId)
GROUP BY c.CustomerId
ORDER BY spent DESC, customer
LIMIT 10;

-- Monthly revenue, and its change from the month before.
WITH monthly AS (
  SELECT strftime('%Y-%m', InvoiceDate) AS month, round(sum(Total), 2) AS revenue FROM Invoice GROUP BY 1
)
SELECT month, revenue, round(revenue - lag(revenue) OVER (ORDER BY month), 2) AS change
FROM monthly
ORDER BY month;

-- Each year's invoices by quarter.
SELECT strftime('%Y', InvoiceDate) AS year,
       count(*) FILTER (WHERE strftime('%m', InvoiceDate) <= '03') AS q1,
       count(*) FILTER (WHERE strftime('%m', InvoiceDate) BETWEEN '04' AND '06') AS q2,
       sum(CASE WHEN CAST(strftime('%m', InvoiceDate) AS INTEGER) IN (7, 8, 9) THEN 1 ELSE 0 END) AS q3,
       sum(strftime('%m', InvoiceDate) >= '10') AS q4
FROM Invoice
GROUP BY year;

-- Each genre's share of the tracks sold.
SELECT g.Name, sum(l.Quantity) AS sold, round(100.0 * sum(l.Quantity) / sum(sum(l.Quantity)) OVER (), 1) AS percent
FROM InvoiceLine l JOIN Track t ON t.TrackId = l.TrackId JOIN Genre g ON g.GenreId = t.GenreId
GROUP BY g.Name
ORDER BY sold DESC;

-- The favourite genres of each country, ties included.
SELECT country, genre, sold
FROM (SELECT i.BillingCountry AS country, g.Name AS genre, count(*) AS sold,
             rank() OVER (PARTITION BY i.BillingCountry ORDER BY count(*) DESC) AS place
      FROM Invoice i, InvoiceLine l, Track t, Genre g
      WHERE l.InvoiceId = i.InvoiceId AND t.TrackId = l.TrackId AND g.GenreId = t.GenreId
      GROUP BY 1, 2)
WHERE place = 1
ORDER BY country, genre;

-- Artists with no album in the store.
SELECT ar.Name FROM Artist ar LEFT JOIN Album al USING (ArtistId) WHERE al.AlbumId IS NULL ORDER BY ar.Name COLLATE NOCASE;

-- Tracks that never sold, by media type.
SELECT m.Name, count(*) AS unsold
FROM Track t JOIN MediaType m USING (MediaTypeId)
WHERE NOT EXISTS (SELECT * FROM InvoiceLine l WHERE l.TrackId = t.TrackId)
GROUP BY m.Name;

-- Who reports to whom.
SELECT e.LastName, e.Title, coalesce(boss.LastName, '(nobody)') AS manager,
       (SELECT count(*) FROM Employee r WHERE r.ReportsTo = e.EmployeeId) AS reports
FROM Employee e LEFT JOIN Employee boss ON boss.EmployeeId = e.ReportsTo
ORDER BY e.ReportsTo NULLS FIRST, e.LastName;

-- Each employee's customers and sales, if any.
SELECT e.FirstName, count(DISTINCT c.CustomerId) AS customers, ifnull(round(sum(i.Total), 2), 0) AS sales
FROM Invoice i JOIN Customer c USING (CustomerId) RIGHT JOIN Employee e ON e.EmployeeId = c.SupportRepId
GROUP BY e.EmployeeId, e.FirstName
ORDER BY 3 DESC, 1;

-- The longest track of each genre.
SELECT g.Name AS genre, t.Name AS track, max(t.Milliseconds) / 60000 AS minutes
FROM Track t JOIN Genre g USING (GenreId)
GROUP BY g.GenreId, g.Name;

-- Tracks more than twice as long as their album's average.
SELECT t.Name, t.Milliseconds
FROM Track t
WHERE t.Milliseconds > 2 * (SELECT avg(o.Milliseconds) FROM Track o WHERE o.AlbumId = t.AlbumId)
ORDER BY t.Milliseconds DESC;

-- A histogram of track lengths.
SELECT CASE WHEN Milliseconds < 120000 THEN 'short' WHEN Milliseconds < 360000 THEN 'usual' ELSE 'long' END AS length,
       count(*) AS tracks, min(Bytes) >> 10 AS least_kb, max(Bytes) >> 20 AS most_mb
FROM Track
GROUP BY length
ORDER BY min(Milliseconds);

-- Customers who bought jazz but never metal.
WITH bought(customer, genre) AS (
  SELECT CustomerId, Genre.Name FROM Invoice NATURAL JOIN InvoiceLine JOIN Track USING (TrackId) JOIN Genre USING (GenreId)
)
SELECT customer FROM bought WHERE genre = 'Jazz'
EXCEPT
SELECT customer FROM bought WHERE genre LIKE '%metal%'
ORDER BY 1;

-- Cities with both customers and staff.
SELECT City, Country FROM Customer INTERSECT SELECT City, Country FROM Employee;

-- The second page of one address book.
SELECT upper(LastName) AS name, lower(Email), 'customer' AS role FROM Customer
UNION ALL
SELECT upper(LastName), lower(Email), 'staff' FROM Employee
ORDER BY name, role
LIMIT 20 OFFSET 20;

-- Mail providers with several customers.
SELECT substr(Email, instr(Email, '@') + 1) AS domain, count(*) AS customers
FROM Customer
GROUP BY domain
HAVING customers > 1
ORDER BY customers DESC, domain;

-- A running total and a moving average of one customer's invoices.
SELECT date(InvoiceDate) AS day, Total, round(sum(Total) OVER w, 2) AS so_far,
       round(avg(Total) OVER (w ROWS 2 PRECEDING), 4) AS recent
FROM Invoice
WHERE CustomerId = 7
WINDOW w AS (ORDER BY InvoiceDate, InvoiceId);

-- The longest wait between two purchases, by customer.
SELECT CustomerId, CAST(max(julianday(next) - julianday(InvoiceDate)) AS INTEGER) AS days
FROM (SELECT *, lead(InvoiceDate) OVER (PARTITION BY CustomerId ORDER BY InvoiceDate, InvoiceId) AS next FROM Invoice)
GROUP BY CustomerId
ORDER BY days DESC, CustomerId
LIMIT 15;

-- How many customers of each first year were active in each later one.
WITH cohort AS (SELECT CustomerId, substr(min(InvoiceDate), 1, 4) AS joined FROM Invoice GROUP BY CustomerId)
SELECT joined, strftime('%Y', InvoiceDate) - joined AS years_later, count(DISTINCT CustomerId) AS active
FROM cohort JOIN Invoice USING (CustomerId)
GROUP BY joined, years_later
ORDER BY joined, years_later;

-- Customers with no purchase in the last 180 days on record.
SELECT LastName, Country
FROM Customer
WHERE CustomerId NOT IN (SELECT CustomerId FROM Invoice
                         WHERE InvoiceDate >= (SELECT datetime(max(InvoiceDate), '-180 days') FROM Invoice));

-- Genres that are bought together.
WITH basket AS (SELECT DISTINCT InvoiceId, GenreId FROM InvoiceLine JOIN Track USING (TrackId))
SELECT ga.Name, gb.Name, count(*) AS invoices
FROM basket a JOIN basket b ON a.InvoiceId = b.InvoiceId AND a.GenreId < b.GenreId
  JOIN Genre ga ON ga.GenreId = a.GenreId JOIN Genre gb ON gb.GenreId = b.GenreId
GROUP BY 1, 2
HAVING count(*) >= 10
ORDER BY invoices DESC;

-- The size of each playlist, empty ones too.
SELECT p.PlaylistId, p.Name, count(t.TrackId) AS tracks, count(DISTINCT t.AlbumId) AS albums,
       round(total(t.Milliseconds) / 3600000, 1) AS hours
FROM Playlist p LEFT JOIN (PlaylistTrack pt JOIN Track t ON t.TrackId = pt.TrackId) ON pt.PlaylistId = p.PlaylistId
GROUP BY p.PlaylistId, p.Name;

-- Albums of several tracks, every one of which has sold.
SELECT al.Title
FROM Album al
WHERE (SELECT count(*) FROM Track WHERE AlbumId = al.AlbumId) > 1
  AND NOT EXISTS (SELECT 1 FROM Track t WHERE t.AlbumId = al.AlbumId AND t.TrackId NOT IN (SELECT TrackId FROM InvoiceLine))
ORDER BY al.Title;

-- An audit: invoices whose lines do not add up, in cents.
SELECT count(*) AS invoices, sum(CAST(round(i.Total * 100) AS INTEGER) <> l.cents) AS wrong
FROM Invoice i
  JOIN (SELECT InvoiceId, sum(CAST(round(UnitPrice * 100) AS INTEGER) * Quantity) AS cents FROM InvoiceLine GROUP BY InvoiceId) l
  ON l.InvoiceId = i.InvoiceId;

-- How complete the customer records are.
SELECT count(*) AS customers, count(Company) AS with_company, count(*) - count(State) AS without_state,
       sum(PostalCode GLOB '[0-9]*') AS numeric_codes, max(length(replace(trim(Phone, '+'), ' ', ''))) AS longest_phone,
       count(nullif(Country, 'USA')) AS abroad
FROM Customer;

-- Countries that bought in 2021, in 2025 or in both.
SELECT country, early.n AS in_2021, late.n AS in_2025, iif(late.n IS NULL, 'lost', iif(early.n IS NULL, 'won', 'kept'))
FROM (SELECT BillingCountry AS country, count(*) AS n FROM Invoice WHERE InvoiceDate LIKE '2021%' GROUP BY 1) early
  FULL JOIN (SELECT BillingCountry AS country, count(*) AS n FROM Invoice WHERE InvoiceDate LIKE '2025%' GROUP BY 1) late
  USING (country)
ORDER BY country;

-- Invoices by price band.
WITH band(label, low, high) AS (VALUES ('small', 0, 2), ('medium', 2, 10), ('large', 10, 30), ('huge', 30, 1000))
SELECT label, count(InvoiceId) AS invoices
FROM band LEFT JOIN Invoice ON Total >= low AND Total < high
GROUP BY label, low
ORDER BY low;

-- The albums of the most prolific artists, in order.
SELECT artist, count(*) AS albums, dense_rank() OVER (ORDER BY count(*) DESC) AS place, max(titles) AS titles
FROM (SELECT ar.Name AS artist,
             group_concat(al.Title, '; ') OVER (PARTITION BY ar.ArtistId ORDER BY al.Title
                                                ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS titles
      FROM Artist ar JOIN Album al USING (ArtistId))
GROUP BY artist
HAVING albums >= 5;

-- The median track length of each media type.
WITH ranked AS (
  SELECT MediaTypeId, Milliseconds, count(*) OVER (PARTITION BY MediaTypeId) AS n,
         row_number() OVER (PARTITION BY MediaTypeId ORDER BY Milliseconds, TrackId) AS k
  FROM Track
)
SELECT m.Name, avg(Milliseconds) / 1000 AS median_seconds
FROM ranked JOIN MediaType m USING (MediaTypeId)
WHERE k IN ((n + 1) / 2, (n + 2) / 2)
GROUP BY m.Name;
