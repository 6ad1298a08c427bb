-- Synthetic records, which describe no real person.
CREATE TABLE patients (id INTEGER PRIMARY KEY, born TEXT, weight_kg REAL, height_cm REAL, allergy TEXT);
INSERT INTO patients VALUES
  (1, '1958-03-14', 72, 175, 'penicillin'),
  (2, '1944-11-02', 64, 168, 'none'),
  (3, '1981-07-23', 80, 160, 'latex'),
  (4, '1969-01-30', 91, 183, 'none');

CREATE TABLE medications (patient_id INTEGER, drug TEXT);
INSERT INTO medications VALUES (1, 'metformin'), (2, 'lisinopril'), (2, 'spironolactone'), (3, 'metformin');

CREATE TABLE labs (patient_id INTEGER, test TEXT, value REAL, taken TEXT);
INSERT INTO labs VALUES
  (2, 'potassium', 4.8, '2024-09-01'),
  (2, 'potassium', 5.9, '2024-12-10'),
  (4, 'potassium', 3.2, '2024-06-05'),
  (4, 'potassium', 4.1, '2024-11-18');
