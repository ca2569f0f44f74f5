"""The words that a person's name comes after, or before."""

import regex

from fac_bert.report.sharing.words import vocabulary

# With a colon, whatever follows is a name. Without one, what is written as a name is.
LABELS = vocabulary(
    """name names named surname nombre nombres apellido llama llamo llamada llamado nome nomes chama
    chamo nom prenom appelle chiama heisst heisse isim ismi isimleri isimler adi adim adlari soyad
    soyadi soyadlari soyisim nama bernama pangalan jina имя фамилия фио зовут звати прізвище
    اسم الاسم اسمه اسمها اسمي نام नाम নাম പേര്"""
)
TITLES = vocabulary(
    """mr mrs ms miss sr sra srta senor senora dona senhor senhora mme mlle monsieur madame
    herr frau signor signora bapak pak ibu shri smt السيد السيدة آقای خانم श्री श्रीमती"""
)
KIN = vocabulary(
    """son sons daughter daughters mother mom mum father dad brother sister wife husband aunt uncle
    cousin niece nephew grandmother grandma grandfather grandpa grandson granddaughter baby friend
    friends neighbour neighbor hijo hija hijos madre mama padre papa hermano hermana esposo esposa
    tio tia primo prima abuelo abuela sobrino sobrina amigo amiga vecino vecina familia filho filha
    pai irmao avo marido vizinho vizinha fils fille mere pere frere soeur oncle tante
    ami amie voisin voisine famille figlio figlia fratello sorella nonno nonna famiglia sohn tochter
    mutter vater bruder schwester oma opa familie oglu oglum kizi kizim annesi annem babasi babam
    kardesi kardesim abim abisi ablam ablasi esi esim amcam dayim teyzem halam kuzenim yegenim dedem
    arkadasim arkadasimiz cocuklari anak adik kakak ayah nenek kakek istri suami teman keluarga
    nanay tatay lolo kuya сын дочь мама папа брат сестра бабушка дедушка син донька бабуся"""
)
# These come after the name: "the Quillen family", "Ana ve ailesi".
AFTER_NAMES = vocabulary(
    "family household aged yas ailesi ailesinden ailesine isimli adli adinda bey hanim teyze amca"
)
BETWEEN = vocabulary("is are es e est ist")  # "Her name is Ana".
AND = vocabulary("and y e et und ve ile dan и та")
PARTICLES = vocabulary("de del da dos das di van von der bin binti ibn al el la")
WITHOUT_SPACES = regex.compile(
    r"(?<=(?:姓名|联系人|聯絡人|氏名|名前|이름|성명)[:\uff1a] ?|名叫|我叫|[他她]叫|名前は)"
    r"[\p{Han}\p{Katakana}\p{Hangul}]{2,4}|\p{Han}{1,2}(?=先生|女士)"
)
CUES = LABELS | TITLES | KIN | AFTER_NAMES
