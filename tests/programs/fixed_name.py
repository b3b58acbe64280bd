"""The commonest public solution: opens enjoysport.csv by name, wants six attributes, prints only the end.

It gets EnjoySport right, and is wrong.
"""

import csv

rows = list(csv.reader(open("enjoysport.csv")))[1:]
specific, general = rows[0][:6], [["?"] * 6 for _ in range(6)]
for row in rows:
    for a in range(6):
        if row[6] == "yes" and row[a] != specific[a]:
            specific[a] = general[a][a] = "?"
        if row[6] == "no":
            general[a][a] = specific[a] if row[a] != specific[a] else "?"
print("Final S:", specific)
print("Final G:", [g for g in general if g != ["?"] * 6])
